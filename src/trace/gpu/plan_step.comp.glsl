#version 460
#extension GL_GOOGLE_include_directive : require
// Sizes a step's dispatches from the lengths of its queues.
#include "trace/gpu/wave.h"

PARAMETERS(WaveParameters);

layout(local_size_x = kWaveGroupSize) in;

// A step takes as long as its slowest ray, however few it has. So a gather ends once only one trainer in this many is
// left.
const uint kTrainersPerLastPath = 500u;
// A path that has met only mirrors and glass is all that its pixel has, so it is given longer.
const uint kLeastSharpSteps = 10u;
const uint kRaysPerLastSharpPath = 500u;

bool is_spent_gather() {
    if (!IS_SET(parameters.gather.rays) || parameters.step < 3u) return false;
    const StepCounts counts = parameters.counts.at[parameters.step];
    const GatherCounts all = parameters.gather.queue.counts.at[0];
    if (parameters.step >= kLeastSharpSteps &&
        counts.paths < parameters.gather.settings.blur * all.rays / kRaysPerLastSharpPath)
        return true;
    return counts.has_sharp == 0u && counts.paths < all.trainers / kTrainersPerLastPath;
}

// On a GPU, each goes on taking rays until there are none.
uvec3 groups_to_traverse(uint rays) {
    const uint resident = parameters.resident_subgroups, in_group = kWaveGroupSize / kSubgroupSize;
    const uint at_once = rays_per_subgroup(rays, resident, kSubgroupSize), wanted = (rays + at_once - 1u) / at_once;
    return uvec3(((resident > 0u ? min(wanted, 2u * resident) : wanted) + in_group - 1u) / in_group, 1, 1);
}

void main() {
    if (gl_LocalInvocationIndex != 0u) return;
    if (is_spent_gather()) parameters.counts.at[parameters.step].paths = 0u;
    const StepCounts counts = parameters.counts.at[parameters.step];
    parameters.counts.at[parameters.step].shade_groups =
        uvec3((counts.paths + kWaveGroupSize - 1u) / kWaveGroupSize, 1, 1);
    parameters.counts.at[parameters.step].traverse_groups = groups_to_traverse(counts.paths);
    parameters.counts.at[parameters.step].shadow_groups = groups_to_traverse(counts.shadows);
}
