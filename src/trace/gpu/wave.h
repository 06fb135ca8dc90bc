// A wave of paths on the GPU. Each step traces every live path's ray, then shades the hits, which queues the shadow
// rays and the paths that go on. Queues are arrays of each field, so that neighbouring invocations read together.
#ifndef DEWDROP_TRACE_GPU_WAVE_H
#define DEWDROP_TRACE_GPU_WAVE_H

#include "trace/gpu/tree_format.h"
#include "trace/transport/path_settings.h"
#include "trace/transport/scene_view.h"

#ifdef __cplusplus
namespace dewdrop::trace {
using gpu::Uints, gpu::Uvec4s, gpu::Vec4s;
}
#endif

SHARED_BEGIN(dewdrop::trace)

const uint kWaveGroupSize = 256U;

// Bits of the first specialisation constant of traverse.comp.glsl.
const uint kForShadows = 1U;
const uint kWithInstances = 2U;
const uint kWithCutOuts = 4U;
const uint kWithCulling = 8U;
const uint kWithPanes = 16U;

struct RayQueue {
    Vec4s origins;      ///< w: where a path's ray starts, or where a shadow ray ends.
    Uvec4s directions;  ///< The bits of floats. w: the source triangle.
    Uvec4s details;     ///< The source instance and the coverage key; for a path, then its medium and its counters.
    Uvec4s payloads;  ///< The bits of a path's throughput or a shadow ray's radiance. w: the path's place in the wave.
};

// In a path's counters, its bounces come first, then its steps, then whether it is sharp.
const uint kCounterBits = 15U;

struct PathQueue {
    RayQueue rays;
    Vec4s last_choices;  ///< The normal and the density.
};

/// One for each step.
struct StepCounts {
    uvec3 shade_groups;
    uint paths;
    uvec3 traverse_groups;
    uint paths_taken;
    uvec3 shadow_groups;
    uint shadows;  ///< Queued by the step before.
    uint shadows_taken;
};

ARRAY(StepCountsArray, StepCounts, 4);

struct WaveParameters {
    SceneView scene;
    CompressedTreeView tree;
    PathQueue paths;
    PathQueue next_paths;
    RayQueue shadows;
    Uvec4s hits;  ///< The bits of the distance and the weights, then the triangle.
    Uints hit_instances;
    Vec4s gathered;  ///< By place in the wave.
    Vec4s sums;      ///< For each pixel, its sum and what rounding has left out of that.
    StepCountsArray counts;
    PathSettings settings;
    uint first_pixel;
    uint pixel_count;
    uint first_sample;
    uint sample_count;
    uint step;
    uint most_traverse_groups;
};

SHARED_END

#endif
