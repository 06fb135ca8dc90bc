#version 460
#extension GL_GOOGLE_include_directive : require
// Sizes a step's dispatches from the lengths of its queues.
#include "trace/gpu/wave.h"

PARAMETERS(WaveParameters);

layout(local_size_x = kWaveGroupSize) in;

void main() {
    if (gl_LocalInvocationIndex != 0u) return;
    const StepCounts counts = parameters.counts.at[parameters.step];
    const uvec2 groups = (uvec2(counts.paths, counts.shadows) + kWaveGroupSize - 1u) / kWaveGroupSize;
    const uvec2 traversing = min(groups, parameters.most_traverse_groups);
    parameters.counts.at[parameters.step].shade_groups = uvec3(groups.x, 1, 1);
    parameters.counts.at[parameters.step].traverse_groups = uvec3(traversing.x, 1, 1);
    parameters.counts.at[parameters.step].shadow_groups = uvec3(traversing.y, 1, 1);
}
