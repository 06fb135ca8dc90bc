// Gives points and lines the triangles' depths to be tested against, and empties their queue.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/frame.glsl"

// A group draws no more of a large primitive than about this.
const uint kPixelsPerGroup = 1 << 20;

void main() {
    uvec2 pixel;
    uint index;
    if (!find_pixel(parameters.view.size, pixel, index)) return;
    const uint64_t word = parameters.visibility.at[index];
    parameters.points.words.at[index] = word - id_of_word(parameters.geometry, word);
    const uint pixel_count = parameters.view.size.x * parameters.view.size.y;
    if (index == 0u)
        parameters.points.large.at[0] = LargePrimitives(uvec3(0, 0, pixel_count / kPixelsPerGroup + 1u), 0u);
}
