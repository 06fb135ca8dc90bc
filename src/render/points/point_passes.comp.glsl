// Puts points and lines in the images of Pass, over the triangles behind them.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/points/point_hit.glsl"
#include "render/surfaces/write_passes.glsl"

void main() {
    uint index;
    vec2 place;
    if (!find_place(index, place)) return;
    const uvec2 pixel = uvec2(place);
    const uint64_t word = parameters.points.words.at[pixel_index(parameters.view.size, pixel)];
    if (!shows_primitive(word)) return;
    CenterPoint center = center_point_at(word, pixel);
    const Hit hit = hit_at(center, pixel);
    Draw draw = SOURCE_OF(center.primitive).draw;
    write_labels(hit, index, is_unlit(center), object_id_of(draw, center.primitive.copy), motion_of(center));
    if (kNeedsLight) write_light(hit, pixel, index, 1);
}
