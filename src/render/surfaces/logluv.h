// Radiance in 32 bits: 14 for the logarithm of luminance, and 9 each for the CIE u' and v' within the Rec. 709 gamut.
#ifndef DEWDROP_RENDER_LOGLUV_H
#define DEWDROP_RENDER_LOGLUV_H

#include "gpu/shared.h"

SHARED_BEGIN(dewdrop::render)
#ifdef __cplusplus
using std::exp2, std::log2;
#endif

// Luminance runs from 2 to the minus this to 2 to the this, in steps of 0.24%. Anything darker is black.
const float kLogLuvStops = 28.0f;
const float kLogLuvStepsPerStop = 16383.0f / (2.0f * kLogLuvStops);
// White falls exactly on a step, so greys stay grey.
const vec2 kWhiteUv = vec2(0.19783f, 0.46832f);
const vec2 kWhiteSteps = vec2(115.0f, 392.0f);
const vec2 kUvPerStep = vec2(0.00064f, 0.000795f);

SHARED_FUNCTION uint encode_logluv(vec3 radiance) {
    const vec3 xyz = mat3(0.4123908f, 0.2126390f, 0.0193308f, 0.3575843f, 0.7151687f, 0.1191948f, 0.1804808f,
                          0.0721923f, 0.9505322f) *
                     radiance;
    if (!(xyz.y > exp2(-kLogLuvStops))) return 0u;
    const uint level = uint(clamp((log2(xyz.y) + kLogLuvStops) * kLogLuvStepsPerStop + 0.5f, 1.0f, 16383.0f));
    const vec2 uv = vec2(4.0f * xyz.x, 9.0f * xyz.y) / (xyz.x + 15.0f * xyz.y + 3.0f * xyz.z);
    const uvec2 steps = uvec2(clamp((uv - kWhiteUv) / kUvPerStep + kWhiteSteps + 0.5f, 0.0f, 511.0f));
    return level << 18u | steps.x << 9u | steps.y;
}

SHARED_FUNCTION vec3 decode_logluv(uint packed) {
    if (packed == 0u) return vec3(0.0f);
    const float luminance = exp2(float(packed >> 18u) / kLogLuvStepsPerStop - kLogLuvStops);
    const vec2 uv = (vec2(packed >> 9u & 511u, packed & 511u) - kWhiteSteps) * kUvPerStep + kWhiteUv;
    const vec3 xyz = vec3(9.0f * uv.x, 4.0f * uv.y, 12.0f - 3.0f * uv.x - 20.0f * uv.y) * (luminance / (4.0f * uv.y));
    return max(mat3(3.2409699f, -0.9692436f, 0.0556301f, -1.5373832f, 1.8759675f, -0.2039770f, -0.4986108f, 0.0415551f,
                    1.0569715f) *
                   xyz,
               0.0f);
}

SHARED_END

#endif
