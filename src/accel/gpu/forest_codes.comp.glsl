// One group per tree of a forest gives its items Morton codes, within the box around their centres.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "accel/gpu/tlas.glsl"

// As in TlasCounters.
shared uint flipped_low[3];
shared uint high[3];

void main() {
    if (LINEAR_GROUP >= parameters.tree_count) return;
    const uint first = LINEAR_GROUP * parameters.item_count + gl_LocalInvocationIndex;
    const uint end = (LINEAR_GROUP + 1u) * parameters.item_count;
    if (gl_LocalInvocationIndex < 3u) flipped_low[gl_LocalInvocationIndex] = high[gl_LocalInvocationIndex] = 0u;
    barrier();
    for (uint item = first; item < end; item += kBuildGroupSize) {
        if (!is_met(item)) continue;
        const uvec3 center = ordered_bits(center_of(item));
        [[unroll]] for (int axis = 0; axis < 3; ++axis) {
            atomicMax(flipped_low[axis], ~center[axis]);
            atomicMax(high[axis], center[axis]);
        }
    }
    barrier();
    const vec3 low = from_ordered_bits(~uvec3(flipped_low[0], flipped_low[1], flipped_low[2]));
    const vec3 cell = from_ordered_bits(uvec3(high[0], high[1], high[2])) - low;
    for (uint item = first; item < end; item += kBuildGroupSize) {
        const bool is_large =
            distance(parameters.items.at[item].low, parameters.items.at[item].high) > 2 * length(cell);
        parameters.items.at[item].code =
            is_met(item) ? morton_code(center_of(item) - low, cell) >> 1 | uint(is_large) << kLargeItemBit : 0u;
    }
}
