// One thread per item gives it a Morton code.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "accel/gpu/tlas.glsl"

void main() {
    const uint item = thread_index();
    if (item >= parameters.item_count) return;
    const uint flipped_low[3] = parameters.counters.at[0].flipped_low, high[3] = parameters.counters.at[0].high;
    const vec3 low = from_ordered_bits(~uvec3(flipped_low[0], flipped_low[1], flipped_low[2]));
    const vec3 cell = from_ordered_bits(uvec3(high[0], high[1], high[2])) - low;
    parameters.order.at[item] = uvec2(morton_code(center_of(item) - low, cell), item);
}
