// Where a terrain's layers lie. The rasteriser and the tracer both use it.
#ifndef DEWDROP_SHADING_TERRAIN_COVER_H
#define DEWDROP_SHADING_TERRAIN_COVER_H

#include "gpu/shared.h"

SHARED_BEGIN(dewdrop::shading)

SHARED_FUNCTION float lattice_value(ivec2 point) {
    uint bits = uint(point.x) * 0x9e3779b1u ^ uint(point.y) * 0x85ebca77u;
    bits = (bits ^ bits >> 15u) * 0xc2b2ae3du;
    return float(bits >> 8u) / 8388608.0f - 1.0f;
}

// Smooth, from -1 to 1, with features one unit wide.
SHARED_FUNCTION float ground_noise(vec2 place) {
    const vec2 corner = floor(place);
    const vec2 share = (place - corner) * (place - corner) * (3.0f - 2.0f * (place - corner));
    const ivec2 cell = ivec2(corner);
    return mix(mix(lattice_value(cell), lattice_value(cell + ivec2(1, 0)), share.x),
               mix(lattice_value(cell + ivec2(0, 1)), lattice_value(cell + ivec2(1, 1)), share.x), share.y);
}

// From -1 to 1, with patches of every size from a few metres to a few hundred. Those smaller than `blur` metres fade.
SHARED_FUNCTION float patchiness(vec2 place, float blur) {
    float sum = 0.0f;
    float size = 290.0f;
    vec2 turned = place;
    for (int octave = 0; octave < 4; ++octave) {
        sum += ground_noise(turned / size) * clamp(2.0f - 4.0f * blur / size, 0.0f, 1.0f);
        turned = vec2(0.8f * turned.x + 0.6f * turned.y, 0.8f * turned.y - 0.6f * turned.x);
        size /= 4.7f;
    }
    return clamp(sum / 2.0f, -1.0f, 1.0f);
}

// `band` is a Band's low, high and fade. Patchiness makes the fade ragged without widening it.
SHARED_FUNCTION float band_cover(vec3 band, float value, float patches) {
    const float inside = min(value - band.x, band.y - value);
    if (inside >= band.z / 2.0f) return 1.0f;
    if (inside <= -band.z / 2.0f) return 0.0f;
    const float share = clamp(4.0f * inside / band.z + 0.5f + 1.5f * patches, 0.0f, 1.0f);
    return share * share * (3.0f - 2.0f * share);
}

// Multiplies a textured layer, so that it is not one even colour from afar.
SHARED_FUNCTION float patch_brightness(float patches) {
    return 1.0f + 0.25f * patches;
}

SHARED_END

#endif
