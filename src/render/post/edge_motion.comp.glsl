// The motion of the nearest surface at or beside each pixel, so that the soft edge of a moving thing moves with it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/post/nearest_neighbor.glsl"
#include "render/surfaces/motion.glsl"

void main() {
    uint index;
    vec2 place;
    if (!find_place(index, place)) return;
    uvec2 source;
    const uint64_t nearest = nearest_word_around(parameters.visibility, uvec2(place), source);
    Vec2s(parameters.passes[kPassMotion]).at[index] =
        nearest == 0ul ? background_motion(place) : motion_of(triangle_of_word(nearest), source + 0.5);
}
