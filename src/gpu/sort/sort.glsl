// What both stages of a pass of the sort start with.
#ifndef DEWDROP_GPU_SORT_GLSL
#define DEWDROP_GPU_SORT_GLSL

#include "gpu/sort/sort.h"

layout(local_size_x_id = 4) in;  // One subgroup.
PARAMETERS(SortParameters);

shared uint by_digit[kScanRows];

// This subgroup's first entry, and the one past its last.
uvec2 block_of_entries() {
    const uint count = parameters.count.at[0] <= parameters.capacity ? parameters.count.at[0] : 0u;
    return min(uvec2(LINEAR_GROUP, LINEAR_GROUP + 1u) * parameters.block, count);
}

uint digit_of(uint key) {
    return key >> parameters.shift & (kScanRows - 1u);
}

#endif
