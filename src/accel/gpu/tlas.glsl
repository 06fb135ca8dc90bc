// What the kernels that build a TLAS start with.
#ifndef DEWDROP_ACCEL_TLAS_GLSL
#define DEWDROP_ACCEL_TLAS_GLSL

#include "accel/gpu/building.h"

layout(local_size_x = kBuildGroupSize) in;
PARAMETERS(TlasParameters);

uint thread_index() {
    return LINEAR_GROUP * kBuildGroupSize + gl_LocalInvocationIndex;
}

vec3 center_of(uint item) {
    return 0.5 * parameters.items.at[item].low + 0.5 * parameters.items.at[item].high;
}

bool is_met(uint item) {
    return parameters.items.at[item].low.x <= parameters.items.at[item].high.x;
}

// Of a place in a box of size `cell`. Each bit halves the axis that is then longest, so a flat scene spends none on its
// height.
uint morton_code(vec3 place, vec3 cell) {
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
    return code;
}

// See TlasCounters.
uvec3 ordered_bits(vec3 values) {
    return floatBitsToUint(values) ^ (uvec3(floatBitsToInt(values) >> 31) | 0x80000000u);
}

vec3 from_ordered_bits(uvec3 bits) {
    return uintBitsToFloat(bits ^ (uvec3(ivec3(~bits) >> 31) | 0x80000000u));
}

#endif
