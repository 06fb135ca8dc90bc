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

// See TlasCounters.
uvec3 ordered_bits(vec3 values) {
    return floatBitsToUint(values) ^ (uvec3(floatBitsToInt(values) >> 31) | 0x80000000u);
}

vec3 from_ordered_bits(uvec3 bits) {
    return uintBitsToFloat(bits ^ (uvec3(ivec3(~bits) >> 31) | 0x80000000u));
}

#endif
