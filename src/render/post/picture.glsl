// Reading pictures, and weighing their pixels as a screen will show them.
#ifndef DEWDROP_RENDER_PICTURE_GLSL
#define DEWDROP_RENDER_PICTURE_GLSL

#include "render/post/picture.h"
#include "render/view.glsl"

vec4 picture_texel(Picture picture, ivec2 texel) {
    return picture.texels.at[pixel_index(picture.size, clamp(texel, ivec2(0), ivec2(picture.size) - 1))];
}

// Bilinear. The middle of the first texel is at (0.5, 0.5).
vec4 sample_picture(Picture picture, vec2 place) {
    const ivec2 first = ivec2(floor(place - 0.5));
    const vec2 share = place - 0.5 - first;
    return mix(mix(picture_texel(picture, first), picture_texel(picture, first + ivec2(1, 0)), share.x),
               mix(picture_texel(picture, first + ivec2(0, 1)), picture_texel(picture, first + 1), share.x), share.y);
}

float gain_of(Exposure exposure) {
    if (!IS_SET(exposure.meter) || exposure.meter.at[1] == 0ul) return exposure.gain;
    const float mean_stops =
        float(exposure.meter.at[0]) / float(exposure.meter.at[1]) / kMeterStepsPerStop + kMeterLowestStop;
    return exposure.gain * kMidGrey * exp2(-mean_stops);
}

// Every invocation of a subgroup calls this together.
void add_to_meter(Exposure exposure, vec3 radiance, bool is_in_picture) {
    const float luminance = dot(radiance, vec3(0.2126, 0.7152, 0.0722));
    const bool counts = is_in_picture && luminance > kDarkestMetered;
    const uvec2 sums =
        subgroupAdd(counts ? uvec2((log2(luminance) - kMeterLowestStop) * kMeterStepsPerStop + 0.5, 1) : uvec2(0));
    if (subgroupElect()) {
        atomicAdd(exposure.meter.at[0], uint64_t(sums.x));
        atomicAdd(exposure.meter.at[1], uint64_t(sums.y));
    }
}

// Linear, from 0 to 1, and no longer multiplied by alpha.
vec3 displayed(vec4 radiance, float gain, Grade grade) {
    return graded(grade, radiance.a > 1e-4 ? clamp(radiance.rgb * (gain / radiance.a), 0, kBrightest) : vec3(0));
}

float brightest_channel(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

// Light that hides nothing would vanish from a picture whose background is transparent.
vec4 with_visible_glow(vec4 color) {
    return min(vec4(color.rgb, max(color.a, min(brightest_channel(color.rgb), 1))), kBrightest);
}

// Samples are averaged after being squeezed below this many times white. Averaged as they are, one that is far brighter
// than white would make its whole pixel white, and the edge would stay jagged.
const float kSqueezeLimit = 2;

vec4 squeeze(vec4 radiance, float gain) {
    const vec3 exposed = radiance.rgb * (gain / kSqueezeLimit);
    return vec4(exposed / (1 + brightest_channel(exposed) / max(radiance.a, 1e-6)), radiance.a);
}

vec4 unsqueeze(vec4 squeezed, float gain) {
    const float room = max(1 - brightest_channel(squeezed.rgb) / max(squeezed.a, 1e-6), 1e-5);
    return vec4(squeezed.rgb * (kSqueezeLimit / gain / room), squeezed.a);
}

vec3 srgb_from_linear(vec3 color) {
    return mix(1.055 * pow(max(color, 1e-4), vec3(1 / 2.4)) - 0.055, 12.92 * color,
               lessThanEqual(color, vec3(0.0031308)));
}

uint srgb_bytes(vec3 color, float alpha) {
    return packUnorm4x8(vec4(srgb_from_linear(color), alpha));
}

vec3 linear_from_srgb(vec3 encoded) {
    return mix(pow((encoded + 0.055) / 1.055, vec3(2.4)), encoded / 12.92, lessThanEqual(encoded, vec3(0.04045)));
}

#endif
