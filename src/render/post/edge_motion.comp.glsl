// The motion of the nearest surface at or beside each pixel, so that the soft edge of a moving thing moves with it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/surfaces/motion.glsl"

void main() {
    uvec2 pixel;
    uint index;
    if (!find_pixel(parameters.view.size, pixel, index)) return;
    uint64_t nearest = 0ul;
    uvec2 source = pixel;
    [[unroll]] for (int tap = 0; tap < 9; ++tap) {
        const uvec2 neighbor =
            clamp(ivec2(pixel) + ivec2(tap % 3, tap / 3) - 1, ivec2(0), ivec2(parameters.view.size) - 1);
        const uint64_t word = parameters.visibility.at[pixel_index(parameters.view.size, neighbor)];
        if (word > nearest) source = neighbor;
        nearest = max(nearest, word);
    }
    Vec2s(parameters.passes[kPassMotion]).at[index] =
        nearest == 0ul ? background_motion(pixel) : motion_of(triangle_of_word(nearest), source);
}
