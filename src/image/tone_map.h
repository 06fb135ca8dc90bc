// From radiance to what a screen can show.
#ifndef DEWDROP_IMAGE_TONE_MAP_H
#define DEWDROP_IMAGE_TONE_MAP_H

#include "gpu/shared.h"

SHARED_BEGIN(dewdrop::image)

#ifdef __cplusplus
using glm::abs, glm::log2, glm::pow;
#endif

// Automatic exposure brings the geometric mean of the pixels' luminance to this.
const float kMidGrey = 0.18f;
// Pixels at or below this luminance count as background, and are left out of that mean.
const float kDarkestMetered = 1e-9f;

// Khronos PBR Neutral: base colours come through unchanged, and highlights roll off toward white.
SHARED_FUNCTION vec3 neutral_tone_map(vec3 exposed) {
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

// From 0 to 1 in stops, to 0 to 1 encoded with a gamma of 2.4. Mid-grey stays as it is.
SHARED_FUNCTION float agx_curve(float place, float grey_place) {
    const float slope = 2.4f, power = 1.5f, encoded_grey = 0.48943709f;
    const bool is_bright = place > grey_place;
    const float run = slope * (is_bright ? 1.0f - grey_place : grey_place),
                rise = is_bright ? 1.0f - encoded_grey : encoded_grey;
    const float bend = pow(rise, -power) - pow(run, -power);
    const float straight = slope * (place - grey_place);
    return encoded_grey + straight * pow(1.0f + bend * pow(max(abs(straight), 1e-9f), power), -1.0f / power);
}

// Troy Sobotka's AgX, with the primaries and the curve that Blender gives it. Each channel is bent alone, but between
// primaries that are drawn in toward white, so that even a pure colour fades as it brightens.
SHARED_FUNCTION vec3 agx_tone_map(vec3 exposed) {
    const mat3 to_rec2020 = mat3(0.6274f, 0.0691f, 0.0164f, 0.3293f, 0.9195f, 0.0880f, 0.0433f, 0.0114f, 0.8956f);
    const mat3 inset = mat3(0.85663f, 0.13732f, 0.11190f, 0.09512f, 0.76124f, 0.07680f, 0.04825f, 0.10144f, 0.81130f);
    const mat3 outset =
        mat3(1.12710f, -0.14133f, -0.14133f, -0.11061f, 1.15782f, -0.11061f, -0.01649f, -0.01649f, 1.25194f);
    const mat3 from_rec2020 =
        mat3(1.6605f, -0.1246f, -0.0182f, -0.5876f, 1.1329f, -0.1006f, -0.0729f, -0.0083f, 1.1188f);
    const float stops_below_grey = 10.0f, stops = 16.5f;

    const vec3 place =
        clamp((log2(max(inset * (to_rec2020 * exposed), 1e-9f) / kMidGrey) + stops_below_grey) / stops, 0.0f, 1.0f);
    const float grey_place = stops_below_grey / stops;
    const vec3 encoded =
        vec3(agx_curve(place.r, grey_place), agx_curve(place.g, grey_place), agx_curve(place.b, grey_place));
    return from_rec2020 * pow(max(outset * encoded, 1e-9f), vec3(2.4f));
}

// Stephen Hill's fit to the ACES reference and output transforms, brightened as glTF viewers have it.
SHARED_FUNCTION vec3 aces_tone_map(vec3 exposed) {
    const mat3 to_aces = mat3(0.59719f, 0.07600f, 0.02840f, 0.35458f, 0.90834f, 0.13383f, 0.04823f, 0.01566f, 0.83777f);
    const mat3 from_aces =
        mat3(1.60475f, -0.10208f, -0.00327f, -0.53108f, 1.10813f, -0.07276f, -0.07367f, -0.00605f, 1.07602f);
    const vec3 color = min(to_aces * exposed / 0.6f, 1e6f);
    return from_aces *
           ((color * (color + 0.0245786f) - 0.000090537f) / (color * (0.983729f * color + 0.432951f) + 0.238081f));
}

// The values of ToneMap.
const uint kToneMapNeutral = 0u;
const uint kToneMapAgx = 1u;
const uint kToneMapAces = 2u;

// What is done to light once it has been exposed.
struct Grade {
    mat3 white_balance;
    uint tone_map;
};

// Linear, from 0 to 1.
SHARED_FUNCTION vec3 graded(IN(Grade) grade, vec3 exposed) {
    const vec3 color = max(grade.white_balance * exposed, 0.0f);
    return clamp(grade.tone_map == kToneMapNeutral ? neutral_tone_map(color)
                 : grade.tone_map == kToneMapAgx   ? agx_tone_map(color)
                 : grade.tone_map == kToneMapAces  ? aces_tone_map(color)
                                                   : color,
                 0.0f, 1.0f);
}

SHARED_END

#endif
