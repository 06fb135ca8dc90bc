// One thread per node and pose. Those of the lowest nodes fit them and climb; the last to reach a node fits it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "accel/gpu/node_writer.glsl"

layout(local_size_x = kBuildGroupSize) in;
PARAMETERS(RefitParameters);

uvec3 links_of(uint node) {
    return parameters.shape.at[node * kNodeRows + 1u].yzw;
}

void fit(uint pose, uint node) {
    Uvec4s tree = Uvec4s(uint64_t(parameters.trees) + 16ul * parameters.row_count * pose);
    const uint first_box = pose * parameters.node_count;
    const uvec3 links = links_of(node);
    ChildBoxes boxes;
    clear(boxes);
    uint next_node = first_box + links.x / kNodeRows, row = links.y;
    [[unroll]] for (uint child = 0u; child < kNodeChildren; ++child) {
        if ((links.z >> kChildNodeShift + child & 1u) != 0u) {
            include(boxes, child, parameters.boxes.at[next_node].low, parameters.boxes.at[next_node].high);
            ++next_node;
        }
        [[unroll]] for (uint place = 0u; place < kLeafTriangles; ++place) {
            if ((links.z >> kLeafTriangles * child + place & 1u) == 0u) continue;
            const vec3 a = uintBitsToFloat(tree.at[row].xyz), b = uintBitsToFloat(tree.at[row + 1u].xyz),
                       c = uintBitsToFloat(tree.at[row + 2u].xyz);
            include(boxes, child, min(a, min(b, c)), max(a, max(b, c)));
            row += kTriangleRows;
        }
    }
    write_node(tree, node * kNodeRows, boxes, links);
    parameters.boxes.at[first_box + node].low = boxes.low;
    parameters.boxes.at[first_box + node].high = boxes.high;
}

void main() {
    const uint index = LINEAR_GROUP * kBuildGroupSize + gl_LocalInvocationIndex;
    const uint pose = index / parameters.node_count;
    uint node = index % parameters.node_count;
    if (pose >= parameters.pose_count || links_of(node).z >> kChildNodeShift != 0u) return;
    while (true) {
        fit(pose, node);
        if (node == 0u) return;
        node = parameters.parents.at[node];
        memoryBarrierBuffer();
        const uint arrived = atomicAdd(parameters.arrivals.at[pose * parameters.node_count + node], 1u) + 1u;
        if (arrived < bitCount(links_of(node).z >> kChildNodeShift)) return;
        memoryBarrierBuffer();
    }
}
