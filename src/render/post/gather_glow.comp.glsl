// Replaces a level of a pyramid by the mean of itself and every smaller level. Each octave of width gets an equal
// share, so the glow falls off as the inverse square of distance, as glare in an eye does.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/post/picture.glsl"

layout(local_size_x = kScreenGroupWidth, local_size_y = kScreenGroupHeight) in;
PARAMETERS(GlowParameters);

// Through a quadratic B-spline, since a bilinear enlargement shows its squares.
vec4 sample_smoothly(Picture picture, vec2 place) {
    const vec2 t = fract(place);
    const mat2x3 weights = transpose(mat3x2((1 - t) * (1 - t) / 2, 0.5 + t * (1 - t), t * t / 2));
    vec4 sum = vec4(0);
    [[unroll]] for (int tap = 0; tap < 9; ++tap) sum +=
        weights[0][tap % 3] * weights[1][tap / 3] * picture_texel(picture, ivec2(place) + ivec2(tap % 3, tap / 3) - 1);
    return sum;
}

void main() {
    const uint first = parameters.level, count = parameters.pyramid.level_count;
    Picture target = parameters.pyramid.levels[first];
    if (any(greaterThanEqual(gl_GlobalInvocationID.xy, target.size))) return;
    const uint index = pixel_index(target.size, gl_GlobalInvocationID.xy);
    vec4 sum = target.texels.at[index];
    for (uint level = first + 1u; level < count; ++level)
        sum += sample_smoothly(parameters.pyramid.levels[level],
                               (gl_GlobalInvocationID.xy + 0.5) / (1u << (level - first)));
    target.texels.at[index] = sum / (count - first);
}
