#version 460
#extension GL_GOOGLE_include_directive : require
// Sizes a step's dispatches from the lengths of its queues.
#include "trace/gpu/wave.h"

PARAMETERS(WaveParameters);

layout(local_size_x = kWaveGroupSize) in;

// A step takes as long as its slowest ray, however few it has. So a gather ends once only one trainer in this many is
// left.
const uint kTrainersPerLastPath = 500u;

bool is_spent_gather() {
    if (!IS_SET(parameters.gather.rays) || parameters.step < 3u) return false;
    const StepCounts counts = parameters.counts.at[parameters.step];
    return counts.has_sharp == 0u &&
           counts.paths < parameters.gather.queue.counts.at[0].trainers / kTrainersPerLastPath;
}

void main() {
    if (gl_LocalInvocationIndex != 0u) return;
    if (is_spent_gather()) parameters.counts.at[parameters.step].paths = 0u;
    const StepCounts counts = parameters.counts.at[parameters.step];
    const uvec2 groups = (uvec2(counts.paths, counts.shadows) + kWaveGroupSize - 1u) / kWaveGroupSize;
    const uvec2 traversing = min(groups, parameters.most_traverse_groups);
    parameters.counts.at[parameters.step].shade_groups = uvec3(groups.x, 1, 1);
    parameters.counts.at[parameters.step].traverse_groups = uvec3(traversing.x, 1, 1);
    parameters.counts.at[parameters.step].shadow_groups = uvec3(traversing.y, 1, 1);
}
