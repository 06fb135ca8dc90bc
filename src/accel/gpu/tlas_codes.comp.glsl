// One thread per item gives it a Morton code. Each bit halves the axis that is then longest, so a flat scene spends
// none on its height.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "accel/gpu/tlas.glsl"

void main() {
    const uint item = thread_index();
    if (item >= parameters.item_count) return;
    const uint flipped_low[3] = parameters.counters.at[0].flipped_low, high[3] = parameters.counters.at[0].high;
    const vec3 low = from_ordered_bits(~uvec3(flipped_low[0], flipped_low[1], flipped_low[2]));
    vec3 cell = from_ordered_bits(uvec3(high[0], high[1], high[2])) - low;
    vec3 place = center_of(item) - low;
    uint code = 0u;
    for (int bit = 0; bit < 32; ++bit) {
        const vec3 axis = cell.x >= max(cell.y, cell.z) ? vec3(1, 0, 0)
                          : cell.z >= cell.y            ? vec3(0, 0, 1)
                                                        : vec3(0, 1, 0);
        cell -= 0.5 * axis * cell;
        const bool is_beyond = dot(place, axis) > dot(cell, axis);
        if (is_beyond) place -= axis * cell;
        code = code << 1 | uint(is_beyond);
    }
    parameters.order.at[item] = uvec2(code, item);
}
