// One thread per triangle of a merged tree tells it which instance it now is, or shrinks it to nothing.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "gpu_scene/rays/kernels.h"

layout(local_size_x = kRayGroupSize) in;
PARAMETERS(RetagParameters);

void main() {
    const uint triangle = LINEAR_GROUP * kRayGroupSize + gl_LocalInvocationIndex;
    if (triangle >= parameters.triangle_count) return;
    const uint row = triangle * kTriangleRows;
    const uint instance = parameters.instances.at[parameters.triangles.at[row + 2u].w];
    parameters.triangles.at[row + 1u].w = instance;
    if (instance != kNoIndex) return;
    [[unroll]] for (uint corner = 0u; corner < kTriangleRows; ++corner) parameters.triangles.at[row + corner].xyz =
        uvec3(0);
}
