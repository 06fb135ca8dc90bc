// One thread per character.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "gpu_scene/crowd/crowd.glsl"

layout(local_size_x = kPlacingGroupSize) in;
PARAMETERS(PlacingParameters);

vec4 row_of(PoseState state, uint row) {
    const uint index = state.frame * parameters.frame_rows + row;
    return mix(parameters.rows.at[index], parameters.rows.at[index + parameters.frame_rows], state.blend);
}

PoseState faded(PoseState state, uint index, GpuCharacter character) {
    const GpuCrossFade fade = parameters.fades.at[index];
    if (fade.share == 0) return state;
    character.clip = fade.clip;
    character.phase = fade.phase;
    character.speed = fade.speed;
    const PoseState earlier = character_pose(parameters.crowd, character, parameters.crowd.now);
    const uint frame = parameters.clip_frames + index;
    for (uint row = 0u; row < parameters.frame_rows; ++row)
        parameters.rows.at[frame * parameters.frame_rows + row] =
            mix(row_of(state, row), row_of(earlier, row), fade.share);
    return PoseState(frame, 0);
}

void main() {
    const uint index = LINEAR_GROUP * kPlacingGroupSize + gl_LocalInvocationIndex;
    if (index >= parameters.count) return;
    const GpuCharacter character = parameters.crowd.characters.at[index];
    parameters.instances.at[index] = character_instance(parameters.crowd, character, parameters.crowd.now);
    PoseState state = character_pose(parameters.crowd, character, parameters.crowd.now);
    if (IS_SET(parameters.fades)) state = faded(state, index, character);
    parameters.states.at[index] = state;
}
