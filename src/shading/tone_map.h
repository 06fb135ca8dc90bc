// From radiance to what a screen can show.
#ifndef DEWDROP_SHADING_TONE_MAP_H
#define DEWDROP_SHADING_TONE_MAP_H

#include "gpu/shared.h"

SHARED_BEGIN(dewdrop::shading)

// Automatic exposure brings the geometric mean of the pixels' luminance to this.
const float kMidGrey = 0.18f;
// Pixels at or below this luminance count as background, and are left out of that mean.
const float kDarkestMetered = 1e-9f;

// Khronos PBR Neutral: base colours come through unchanged, and highlights roll off toward white.
SHARED_FUNCTION vec3 tone_map(vec3 exposed) {
    const float fresnel = 0.04f;
    const float knee = 0.8f - fresnel;
    const float desaturation = 0.15f;

    const float lowest = min(exposed.r, min(exposed.g, exposed.b));
    const vec3 color = exposed - (lowest < 2.0f * fresnel ? lowest - lowest * lowest / (4.0f * fresnel) : fresnel);
    const float peak = max(color.r, max(color.g, color.b));
    if (peak < knee) return color;

    const float new_peak = 1.0f - (1.0f - knee) * (1.0f - knee) / (peak + 1.0f - 2.0f * knee);
    return mix(vec3(new_peak), color * (new_peak / peak), 1.0f / (desaturation * (peak - new_peak) + 1.0f));
}

SHARED_END

#endif
