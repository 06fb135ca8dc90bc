#version 460
#extension GL_GOOGLE_include_directive : require
// Lists the paths that go on: those that are not linked to the cache, and the trainers among those that are.
#include "trace/gpu/gather.glsl"

layout(local_size_x = kWaveGroupSize) in;

// In a mirror or through glass the cache is seen directly, so it needs more.
const float kSharpTrainerShare = 0.5;

bool is_trainer(uint index, const GatherRay ray) {
    const bool is_sharp = is_sharp_in(parameters.paths.rays.details.at[index].w);
    const float share = max(parameters.gather.settings.trainer_share, is_sharp ? kSharpTrainerShare : 0);
    return unit_float(~ray.priority) < share || ray.priority == parameters.gather.cache.cells.at[ray.cell].best;
}

void start_trainer(uint index, uint number, const GatherRay ray) {
    parameters.paths.rays.payloads.at[index].w = kPlacesPerRay * number + kTrainerPlace;
    parameters.paths.rays.origins.at[index].w = load_hit(index).distance;
    parameters.gather.rays.at[number].source = uvec2(hash_bits(ray.priority), 0);
    atomicAdd(parameters.gather.cache.cells.at[ray.cell].count, 1u);
    parameters.gather.cache_sums.at[ray.cell] = uvec4(0);

    const uint listed = atomicAdd(parameters.gather.queue.counts.at[0].trainers, 1u);
    parameters.gather.trainers.at[listed] = number;
    if (listed % kWaveGroupSize == 0u) atomicAdd(parameters.gather.queue.counts.at[0].trainer_groups.x, 1u);
    if (listed == 0u) parameters.gather.queue.counts.at[0].trainer_groups.yz = uvec2(1);
}

void main() {
    const uint index = gl_GlobalInvocationID.x;
    if (index >= parameters.counts.at[parameters.step].paths) return;
    const uint place = parameters.paths.rays.payloads.at[index].w;
    const GatherRay ray = parameters.gather.rays.at[place / kPlacesPerRay];
    if (place % kPlacesPerRay != kTrainerPlace && ray.cell != kNone) {
        if (!is_trainer(index, ray)) return;
        start_trainer(index, place / kPlacesPerRay, ray);
    }
    parameters.gather.going_on.at[atomicAdd(parameters.counts.at[parameters.step].going_on, 1u)] = index;
}
