// One thread per item of a forest counts those of its tree that come before it. Trees are small, so that is quickest.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "accel/gpu/tlas.glsl"

void main() {
    const uint item = thread_index();
    if (item >= parameters.item_count * parameters.tree_count) return;
    const uint first = item - item % parameters.item_count, code = parameters.items.at[item].code;
    uint place = first;
    for (uint other = first; other < first + parameters.item_count; ++other) {
        const uint other_code = parameters.items.at[other].code;
        place += uint(other_code < code || (other_code == code && other < item));
    }
    parameters.order.at[place] = uvec2(code, item);
}
