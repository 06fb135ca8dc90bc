// An Environment as shaders see it.
#ifndef DEWDROP_RENDER_ENVIRONMENT_H
#define DEWDROP_RENDER_ENVIRONMENT_H

#include "render/view.h"
#include "shading/sun_disc.h"

SHARED_BEGIN(dewdrop::render)

const uint kNoTexture = 0xffffffffu;

// The last mipmaps of the reflection texture are blurred, number k of them for a roughness of
// (k / kRoughLevels) ^ kRoughnessExponent. Those before are plain mipmaps.
const uint kRoughLevels = 5;
const float kRoughnessExponent = 1.25f;

#ifdef __cplusplus
using shading::VisibleSun;
#endif

struct GpuEnvironment {
    // Irradiance over pi, as factors of 1, x, y, z, xy, yz, zx, xx - zz and 3yy - 1 in the image's own frame.
    vec3 harmonics[9];
    uint reflections;
    vec3 color;
    float first_rough_level;
    vec3 background_color;
    uint background;
    vec2 turn;  // The cosine and sine of the rotation.
    float background_alpha;
    float background_texels_per_radian;
    float haze_per_metre;
    uint padding;
    VisibleSun sun;
};

SHARED_END

#endif
