// Draws a point or line in each invocation, or queues it if it is large.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/points/scan.glsl"

const uint kMostPixels = 128;

// Returns false if the queue is full.
bool queue(uint number) {
    const uvec4 lanes = subgroupBallot(true);
    uint first = 0;
    if (subgroupElect()) {
        const uint count = subgroupBallotBitCount(lanes);
        first = atomicAdd(parameters.points.large.at[0].count, count);
        const uint end = min(first + count, parameters.points.large_capacity);
        atomicMax(parameters.points.large.at[0].groups.x, min(end, kLargeRow));
        atomicMax(parameters.points.large.at[0].groups.y, (end + kLargeRow - 1u) / kLargeRow);
    }
    const uint slot = subgroupBroadcastFirst(first) + subgroupBallotExclusiveBitCount(lanes);
    if (slot >= parameters.points.large_capacity) return false;
    parameters.points.large_numbers.at[slot] = number;
    return true;
}

void main() {
    const uint number = LINEAR_GROUP * kPrimitiveGroupSize + gl_LocalInvocationIndex;
    if (number >= parameters.points.primitive_count) return;
    const Primitive primitive = primitive_of(number);
    const Stroke stroke = stroke_of(primitive, ends_of(primitive, placement_now(primitive)));
    if (!is_in_view(stroke)) return;
    const Scan scan = scan_of(stroke);
    if (pixel_count_of(scan) > kMostPixels && queue(number)) return;
    for (int x = scan.slices.x; x <= scan.slices.y; ++x) {
        const ivec2 slice = slice_of(scan, x);
        for (int y = slice.x; y <= slice.y; ++y) draw_pixel(primitive, stroke, scan, ivec2(x, y));
    }
}
