#version 460
#extension GL_GOOGLE_include_directive : require
// Queues a camera ray for each request. The rasteriser's surfaces are not quite those that rays hit, so a ray that
// started on one might start inside the other.
#include "trace/gpu/gather.glsl"

layout(local_size_x = kWaveGroupSize) in;

void main() {
    const uint index = gl_GlobalInvocationID.x, count = parameters.gather.queue.counts.at[0].requests;
    if (index == 0u) parameters.counts.at[0].paths = count;
    if (index >= count) return;
    const GatherRequest request = parameters.gather.queue.requests.at[index];
    store_path(index, camera_path_through(parameters.settings, request.place, Sampler(request.key, 0u)), 0u);
}
