// Asking a gather for light, from any kernel.
#include "trace/gpu/gather.h"

// Lists are in an order that depends on timing, which no result depends on.
void add_request(const RequestQueue queue, GatherRequest request) {
    const uint index = atomicAdd(queue.counts.at[0].requests, 1u);
    request.first_ray = atomicAdd(queue.counts.at[0].rays, request.diffuse_rays + request.specular_rays);
    queue.requests.at[index] = request;
    if (index % kWaveGroupSize == 0u) atomicAdd(queue.counts.at[0].request_groups.x, 1u);
    if (index == 0u) queue.counts.at[0].request_groups.yz = uvec2(1);
}
