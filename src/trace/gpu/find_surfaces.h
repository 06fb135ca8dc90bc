// The parameters of find_surfaces.comp.glsl.
#ifndef DEWDROP_TRACE_GPU_FIND_SURFACES_H
#define DEWDROP_TRACE_GPU_FIND_SURFACES_H

#include "trace/gpu/wave.h"
#include "trace/labels/outline.h"

SHARED_BEGIN(dewdrop::trace)
#ifdef __cplusplus
using gpu::ConstVec2s;
#endif

// As the functions of SurfaceFinder.
const uint kTaskLook = 0U;
const uint kTaskMeasure = 1U;
const uint kTaskMark = 2U;

const uint kFindGroupSize = 64U;

ARRAY(Intersections, Intersection, 4);
ARRAY(Outlines, Outline, 4);

struct FindParameters {
    SceneView scene;
    RayWorld world;
    ConstVec2s places;  ///< No address for the centre of each pixel.
    Intersections hits;
    ConstUints outline_of;
    Outlines outlines;
    Uints marks;
    PathSettings settings;  ///< Only the camera and the size are set.
    uint count;
    uint task;
};

SHARED_END

#endif
