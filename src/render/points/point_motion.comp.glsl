// As edge_motion.comp.glsl, where the nearest thing at or beside a pixel is a point or a line.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/points/point_hit.glsl"
#include "render/post/nearest_neighbor.glsl"

void main() {
    uint index;
    vec2 place;
    if (!find_place(index, place)) return;
    uvec2 source;
    const uint64_t word = nearest_word_around(ConstUint64s(uint64_t(parameters.points.words)), uvec2(place), source);
    if (shows_primitive(word))
        Vec2s(parameters.passes[kPassMotion]).at[index] = motion_of(center_point_at(word, source));
}
