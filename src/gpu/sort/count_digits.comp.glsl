// One subgroup per block counts its entries by digit.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "gpu/sort/sort.glsl"

void main() {
    if (LINEAR_GROUP >= parameters.counts.row_length) return;
    const uvec2 block = block_of_entries();
    for (uint digit = gl_SubgroupInvocationID; digit < kScanRows; digit += kSubgroupSize) by_digit[digit] = 0u;
    barrier();
    for (uint index = block.x + gl_SubgroupInvocationID; index < block.y; index += kSubgroupSize)
        atomicAdd(by_digit[digit_of(parameters.from.at[index].x)], 1u);
    barrier();
    for (uint digit = gl_SubgroupInvocationID; digit < kScanRows; digit += kSubgroupSize) {
        parameters.counts.numbers.at[digit * parameters.counts.row_length + LINEAR_GROUP] = by_digit[digit];
    }
}
