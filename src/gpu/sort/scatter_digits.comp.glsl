// One subgroup per block moves its entries to their places, keeping the order of those with equal digits.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "gpu/sort/sort.glsl"

void main() {
    const uvec2 block = block_of_entries();
    if (block.x == block.y) return;
    uint lower_digits = 0;
    for (uint digit = gl_SubgroupInvocationID; digit < kScanRows; digit += kSubgroupSize) {
        const uint total = parameters.counts.row_totals.at[digit];
        by_digit[digit] = lower_digits + subgroupExclusiveAdd(total) +
                          parameters.counts.numbers.at[digit * parameters.counts.row_length + LINEAR_GROUP];
        lower_digits += subgroupAdd(total);
    }
    barrier();

    for (uint first = block.x; first < block.y; first += kSubgroupSize) {
        const uint index = first + gl_SubgroupInvocationID;
        const uvec2 entry = parameters.from.at[min(index, block.y - 1u)];
        const uint digit = digit_of(entry.x);
        uvec4 alike = subgroupBallot(index < block.y);
        [[unroll]] for (uint bit = 0; bit < kDigitBits; ++bit) {
            const bool is_set = (digit >> bit & 1u) != 0u;
            const uvec4 lanes = subgroupBallot(is_set);
            alike &= is_set ? lanes : ~lanes;
        }
        const uint rank = subgroupBallotExclusiveBitCount(alike);
        const uint place = by_digit[digit] + rank;
        barrier();
        if (index < block.y) {
            parameters.to.at[place] = entry;
            atomicMax(by_digit[digit], place + 1u);
        }
        barrier();
    }
}
