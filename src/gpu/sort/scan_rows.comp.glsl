// One subgroup per row of a ScanTable.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "gpu/sort/sort.h"

layout(local_size_x_id = 4) in;  // One subgroup.
PARAMETERS(ScanTable);

void main() {
    const uint row = gl_WorkGroupID.x * parameters.row_length;
    uint total = 0;
    for (uint first = 0; first < parameters.row_length; first += kSubgroupSize) {
        const uint column = first + gl_SubgroupInvocationID;
        const uint number = column < parameters.row_length ? parameters.numbers.at[row + column] : 0u;
        const uint before = total + subgroupExclusiveAdd(number);
        if (column < parameters.row_length) parameters.numbers.at[row + column] = before;
        total = min(total + subgroupAdd(number), kLargestSum);
    }
    if (subgroupElect()) parameters.row_totals.at[gl_WorkGroupID.x] = total;
}
