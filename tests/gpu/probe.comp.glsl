#version 460
#extension GL_GOOGLE_include_directive : require
#include "probe.h"

layout(local_size_x = 64) in;
layout(constant_id = 1) const uint kShift = 0;
PARAMETERS(ProbeParameters);

void main() {
    const uint index = gl_GlobalInvocationID.x;
    atomicAdd(parameters.sum.at[0], uint64_t(parameters.values.at[index]) << kShift);
    if (index < 2) parameters.texels.at[index] = textureLod(textures[parameters.texture], vec2(0.25), float(index));
}
