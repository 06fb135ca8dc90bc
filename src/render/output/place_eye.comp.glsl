// Copies an eye's image to its place, or mixes the right eye with the left into an anaglyph.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/output/place_eye.h"
#include "render/post/picture.glsl"

layout(local_size_x = kScreenGroupWidth, local_size_y = kScreenGroupHeight) in;
PARAMETERS(PlaceParameters);

// Colours are linear, and multiplied by alpha.
vec4 anaglyph(vec4 left, vec4 right) {
    return vec4(max(parameters.from_left * left.rgb + parameters.from_right * right.rgb, 0), max(left.a, right.a));
}

vec4 from_bytes(uint word) {
    const vec4 bytes = unpackUnorm4x8(word);
    return vec4(linear_from_srgb(bytes.rgb), 1) * bytes.a;
}

void main() {
    const uvec2 pixel =
        uvec2(gl_GlobalInvocationID.x, parameters.first_row + gl_GlobalInvocationID.y * parameters.row_step);
    if (any(greaterThanEqual(pixel, parameters.size))) return;
    const uint from = pixel_index(parameters.size, pixel);
    const uint to = (pixel.y + parameters.corner.y) * parameters.row_length + pixel.x + parameters.corner.x;
    if (parameters.method == kPlaceByMixingBytes) {
        const vec4 mixed = anaglyph(from_bytes(parameters.to.at[to]), from_bytes(parameters.from.at[from]));
        parameters.to.at[to] = packUnorm4x8(vec4(srgb_from_linear(mixed.rgb / max(mixed.a, 1e-6)), mixed.a));
    } else if (parameters.method == kPlaceByMixingRadiance) {
        Vec4s(parameters.to).at[to] = anaglyph(Vec4s(parameters.to).at[to], ConstVec4s(parameters.from).at[from]);
    } else {
        const uint words = parameters.words_per_pixel;
        for (uint word = 0; word < words; ++word)
            parameters.to.at[words * to + word] = parameters.from.at[words * from + word];
    }
}
