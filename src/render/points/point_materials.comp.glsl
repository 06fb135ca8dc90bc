// Puts points and lines in the G-buffer, over the triangles behind them.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/points/point_hit.glsl"
#include "render/surfaces/store_surface.glsl"

void main() {
    uvec2 pixel;
    uint index;
    if (!find_pixel(parameters.view.size, pixel, index) || !shows_primitive(parameters.points.words.at[index])) return;
    store_surface(hit_at(center_point_at(parameters.points.words.at[index], pixel), pixel), pixel, index, 1);
}
