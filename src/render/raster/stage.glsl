// What every stage of the rasteriser starts with.
#ifndef DEWDROP_RENDER_STAGE_GLSL
#define DEWDROP_RENDER_STAGE_GLSL

#include "render/geometry/meshlet.glsl"
#include "render/raster/raster.h"

layout(constant_id = 2) const uint kTarget = kTargetVisibility;
#ifdef POSITIONS_ONLY
const bool kSceneHasHoles = false;
#else
layout(constant_id = 3) const bool kSceneHasHoles = false;
#endif

PARAMETERS(RasterParameters);

// Both sides of a surface block light.
bool is_two_sided(Draw draw) {
    return kTarget == kTargetShadow || (draw.flags & kMaterialDoubleSided) != 0u;
}

// Whether some of a draw's pixels may be left out of this target.
bool has_holes(Draw draw) {
    const uint holes = kTarget == kTargetShadow       ? kDrawMayHaveHoles
                       : kTarget == kTargetVisibility ? kDrawCutOut | kMaterialBlended
                                                      : kDrawCutOut;
    return kSceneHasHoles && (draw.flags & holes) != 0u;
}

#endif
