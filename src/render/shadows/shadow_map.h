// A shadow map as the lighting reads it.
#ifndef DEWDROP_RENDER_SHADOW_MAP_H
#define DEWDROP_RENDER_SHADOW_MAP_H

#include "render/view.h"

SHARED_BEGIN(dewdrop::render)

// Texels around what a map must cover, so that the filter never reads past its edge.
const float kShadowBorder = 4;
// The outer share of a cascade, across which it fades into the next.
const float kCascadeFade = 0.1f;

// A square Lens whose axis passes through its middle.
struct ShadowMap {
    vec3 eye;  // Relative to the camera's origin.
    float focal_length;
    vec3 right;
    float near;
    vec3 down;
    float depth_range;
    uint first_texel;
    uint size;
    uvec2 padding;
};

CONST_ARRAY(ShadowMaps, ShadowMap, 16);

SHARED_END

#endif
