// One thread per corner of a triangle and pose writes its row of that pose's tree. Those of nodes reset their arrivals.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "accel/gpu/building.h"

layout(local_size_x = kBuildGroupSize) in;
PARAMETERS(RefitParameters);

void main() {
    const uint groups = (parameters.row_count + kBuildGroupSize - 1u) / kBuildGroupSize;
    const uint pose = LINEAR_GROUP / groups, row = LINEAR_GROUP % groups * kBuildGroupSize + gl_LocalInvocationIndex;
    if (pose >= parameters.pose_count || row >= parameters.row_count) return;
    if (row < parameters.node_count) parameters.arrivals.at[pose * parameters.node_count + row] = 0u;
    if (row < parameters.node_count * kNodeRows) return;
    const uint corner = (row - parameters.node_count * kNodeRows) % kTriangleRows;
    const uint triangle = parameters.shape.at[row - corner].w;
    const uint vertex = ConstUints(parameters.corners).at[3u * triangle + corner];
    Uvec4s(uint64_t(parameters.trees) + 16ul * parameters.row_count * pose).at[row] =
        uvec4(floatBitsToUint(parameters.positions.at[pose * parameters.vertex_count + vertex]), triangle);
}
