// The next level of a pyramid, through a tent four texels wide.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/post/picture.glsl"

layout(local_size_x = kScreenGroupWidth, local_size_y = kScreenGroupHeight) in;
PARAMETERS(HalveParameters);

void main() {
    if (any(greaterThanEqual(gl_GlobalInvocationID.xy, parameters.to.size))) return;
    const vec4 weights = vec4(1, 3, 3, 1) / 8;
    vec4 sum = vec4(0);
    [[unroll]] for (int tap = 0; tap < 16; ++tap) {
        const ivec2 offset = ivec2(tap % 4, tap / 4);
        sum += weights[offset.x] * weights[offset.y] *
               picture_texel(parameters.from, 2 * ivec2(gl_GlobalInvocationID.xy) + offset - 1);
    }
    parameters.to.texels.at[pixel_index(parameters.to.size, gl_GlobalInvocationID.xy)] = sum;
}
