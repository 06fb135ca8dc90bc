// One thread per meshlet of the queued ranges.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/raster/cull.glsl"

layout(local_size_x = kCullGroupSize) in;

void cull(uint item) {
    uint entry;
    if (!find_entry(COUNTERS.ranges, parameters.range_capacity, parameters.range_starts, item, entry)) return;
    const MeshletRange range = parameters.ranges.at[entry];
    consider_meshlet(load_candidate(range.draw, range.copy, range.view & ~kViewFlag),
                     range.first_meshlet + item - parameters.range_starts.at[entry], range.view >= kViewFlag);
}

void main() {
    FOR_EACH_GROUP(group, uint(COUNTERS.ranges), kCullGroupSize) cull(group * kCullGroupSize + gl_LocalInvocationIndex);
}
