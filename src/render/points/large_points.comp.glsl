// Draws each queued point or line with a whole group, or with several in a large picture.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/points/scan.glsl"

void main() {
    const uint slot = gl_WorkGroupID.y * kLargeRow + gl_WorkGroupID.x;
    if (slot >= min(parameters.points.large.at[0].count, parameters.points.large_capacity)) return;
    const Primitive primitive = primitive_of(parameters.points.large_numbers.at[slot]);
    const Stroke stroke = stroke_of(primitive, ends_of(primitive, placement_now(primitive)));
    const Scan scan = scan_of(stroke);
    const uint count = pixel_count_of(scan), height = height_of(scan);
    for (uint cell = gl_WorkGroupID.z * kPrimitiveGroupSize + gl_LocalInvocationIndex; cell < count;
         cell += gl_NumWorkGroups.z * kPrimitiveGroupSize) {
        const int x = scan.slices.x + int(cell / height);
        const ivec2 slice = slice_of(scan, x);
        const int y = slice.x + int(cell % height);
        if (y <= slice.y) draw_pixel(primitive, stroke, scan, ivec2(x, y));
    }
}
