// One thread per item finds the box around their centres.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "accel/gpu/tlas.glsl"

void main() {
    const uint item = min(thread_index(), parameters.item_count - 1u);
    const uvec3 center = ordered_bits(center_of(item));
    const uvec3 flipped_low = subgroupMax(is_met(item) ? ~center : uvec3(0));
    const uvec3 high = subgroupMax(is_met(item) ? center : uvec3(0));
    if (!subgroupElect()) return;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        atomicMax(parameters.counters.at[0].flipped_low[axis], flipped_low[axis]);
        atomicMax(parameters.counters.at[0].high[axis], high[axis]);
    }
}
