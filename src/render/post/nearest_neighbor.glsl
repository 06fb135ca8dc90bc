// Finds what is nearest to the camera among a pixel and its eight neighbours.
#ifndef DEWDROP_RENDER_NEAREST_NEIGHBOR_GLSL
#define DEWDROP_RENDER_NEAREST_NEIGHBOR_GLSL

#include "render/frame.glsl"

// Sets `source` to the pixel that has that word.
uint64_t nearest_word_around(ConstUint64s words, uvec2 pixel, out uvec2 source) {
    uint64_t nearest = 0ul;
    source = pixel;
    [[unroll]] for (int tap = 0; tap < 9; ++tap) {
        const uvec2 neighbor =
            clamp(ivec2(pixel) + ivec2(tap % 3, tap / 3) - 1, ivec2(0), ivec2(parameters.view.size) - 1);
        const uint64_t word = words.at[pixel_index(parameters.view.size, neighbor)];
        if (word > nearest) source = neighbor;
        nearest = max(nearest, word);
    }
    return nearest;
}

#endif
