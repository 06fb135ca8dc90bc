// A wave of paths on the GPU. Each step traces every live path's ray, then shades the hits, which queues the shadow
// rays and the paths that go on. Queues are arrays of each field, so that neighbouring invocations read together.
#ifndef DEWDROP_TRACE_GPU_WAVE_H
#define DEWDROP_TRACE_GPU_WAVE_H

#include "gpu_scene/rays/rays.h"
#include "trace/gpu/gather.h"
#include "trace/transport/path_settings.h"
#include "trace/transport/scene_view.h"

#ifdef __cplusplus
namespace dewdrop::trace {
using gpu::ConstUints, gpu_scene::RayWorld;
}
#endif

SHARED_BEGIN(dewdrop::trace)

// Bits of the first specialisation constant of traverse.comp.glsl.
const uint kForShadows = 1U;
const uint kWithTlas = 2U;
const uint kWithCutOuts = 4U;
const uint kWithCulling = 8U;
const uint kWithPanes = 16U;
const uint kPastSeeThrough = 32U;  ///< Rays stop only where the rasteriser has an opaque surface.

// What shade_hits.comp.glsl does with a hit.
const uint kShadePaths = 0U;
const uint kShadeGuides = 1U;
const uint kShadeGather = 2U;  ///< As kShadePaths, but it keeps direct light apart and minds the cache.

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
    uint going_on;   ///< See Gather.
    uint has_sharp;  ///< In a gather, whether any path has met only mirrors and glass.
};

ARRAY(StepCountsArray, StepCounts, 4);

struct WaveParameters {
    SceneView scene;
    RayWorld world;
    PathQueue paths;
    PathQueue next_paths;
    RayQueue shadows;
    Uvec4s hits;  ///< The bits of the distance and the weights, then the triangle.
    Uints hit_instances;
    Vec4s gathered;     ///< By place in the wave.
    Vec4s sums;         ///< For each pixel, its sum and what rounding has left out of that.
    ConstUints pixels;  ///< A PixelList; no address for all.
    StepCountsArray counts;
    Gather gather;  ///< Only for a real-time frame.
    PathSettings settings;
    uint first_pixel;
    uint pixel_count;
    uint first_sample;
    uint sample_count;
    uint step;
    uint resident_subgroups;  ///< About as many as the device runs at once; 0 for a software driver.
};

/// A short queue is spread thin, so that each ray has invocations to help it.
SHARED_FUNCTION uint rays_per_subgroup(uint rays, uint resident_subgroups, uint subgroup_size) {
    return resident_subgroups == 0U ? subgroup_size : min(rays / resident_subgroups + 1U, subgroup_size);
}

struct ResolveParameters {
    Vec4s sums;
    Vec4s means;  ///< Row by row, or in the order of a list.
    PathSettings settings;
    uint pixel_count;
    uint is_list;
    uint samples;
    uint pixels_with_one_more;
};

SHARED_END

#endif
