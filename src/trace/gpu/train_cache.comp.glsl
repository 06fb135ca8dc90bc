#version 460
#extension GL_GOOGLE_include_directive : require
// Puts what the trainers found in their cells: one run finds each cell's brightest, and the next adds them up.
#include "trace/gpu/gather.glsl"

layout(local_size_x = kWaveGroupSize) in;
layout(constant_id = 1) const bool kAdds = false;

void main() {
    if (gl_GlobalInvocationID.x >= parameters.gather.queue.counts.at[0].trainers) return;
    const uint ray = parameters.gather.trainers.at[gl_GlobalInvocationID.x], slot = parameters.gather.rays.at[ray].cell;
    const vec3 radiance = max(finite_or_black(parameters.gathered.at[kPlacesPerRay * ray + kTrainerPlace]).rgb, 0);
    if (radiance == vec3(0)) return;
    if (kAdds) {
        const uvec3 steps = uvec3(radiance * steps_per_radiance(slot) + 0.5);
        atomicAdd(parameters.gather.cache_sums.at[slot].x, steps.x);
        atomicAdd(parameters.gather.cache_sums.at[slot].y, steps.y);
        atomicAdd(parameters.gather.cache_sums.at[slot].z, steps.z);
    } else {
        atomicMax(parameters.gather.cache_sums.at[slot].w, floatBitsToUint(largest(radiance)));
    }
}
