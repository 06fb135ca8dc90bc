// One thread per character.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "gpu_scene/crowd/crowd.glsl"

layout(local_size_x = kPlacingGroupSize) in;
PARAMETERS(PlacingParameters);

void main() {
    const uint index = LINEAR_GROUP * kPlacingGroupSize + gl_LocalInvocationIndex;
    if (index >= parameters.count) return;
    const GpuCharacter character = parameters.crowd.characters.at[index];
    parameters.instances.at[index] = character_instance(parameters.crowd, character, parameters.crowd.now);
    parameters.states.at[index] = character_pose(parameters.crowd, character, parameters.crowd.now);
}
