// Rounds the boxes of a node's children outward to its grid.
#ifndef DEWDROP_ACCEL_NODE_WRITER_GLSL
#define DEWDROP_ACCEL_NODE_WRITER_GLSL

#include "accel/gpu/building.h"

const float kBeyondAll = 3e38;

struct ChildBoxes {
    vec3 lows[kNodeChildren];
    vec3 highs[kNodeChildren];
    vec3 low;  // Around them all.
    vec3 high;
};

void clear(out ChildBoxes boxes) {
    [[unroll]] for (uint child = 0u; child < kNodeChildren; ++child) {
        boxes.lows[child] = vec3(kBeyondAll);
        boxes.highs[child] = vec3(-kBeyondAll);
    }
    boxes.low = vec3(kBeyondAll);
    boxes.high = vec3(-kBeyondAll);
}

void include(inout ChildBoxes boxes, uint child, vec3 low, vec3 high) {
    boxes.lows[child] = min(boxes.lows[child], low);
    boxes.highs[child] = max(boxes.highs[child], high);
    boxes.low = min(boxes.low, low);
    boxes.high = max(boxes.high, high);
}

// `links` are the last three words of the second row. An empty box is written inside out, so that no ray enters it.
void write_node(Uvec4s tree, uint first_row, const ChildBoxes boxes, uvec3 links) {
    const vec3 corner = boxes.low.x <= boxes.high.x ? boxes.low : vec3(0);
    const uvec3 steps = floatBitsToUint(max((boxes.high - corner) / kGridSteps, 1e-30)) + 0xffffu & 0xffff0000u;
    uvec4 sides[3] = {uvec4(0), uvec4(0), uvec4(0)};
    [[unroll]] for (uint child = 0u; child < kNodeChildren; ++child) {
        const uvec3 low = uvec3(clamp(floor((boxes.lows[child] - corner) / uintBitsToFloat(steps)), 0, 255));
        const uvec3 high = uvec3(clamp(ceil((boxes.highs[child] - corner) / uintBitsToFloat(steps)), 0, 255));
        [[unroll]] for (uint axis = 0u; axis < 3u; ++axis) {
            sides[axis][child / 4u] |= low[axis] << child % 4u * 8u;
            sides[axis][2u + child / 4u] |= high[axis] << child % 4u * 8u;
        }
    }
    tree.at[first_row] = uvec4(floatBitsToUint(corner), steps.x | steps.y >> 16);
    tree.at[first_row + 1u] = uvec4(steps.z, links);
    [[unroll]] for (uint axis = 0u; axis < 3u; ++axis) tree.at[first_row + 2u + axis] = sides[axis];
}

#endif
