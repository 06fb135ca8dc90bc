// Reading a pose's joints and morph weights.
#ifndef DEWDROP_GPU_SCENE_JOINTS_GLSL
#define DEWDROP_GPU_SCENE_JOINTS_GLSL

#include "gpu_scene/pose_frames.h"

// One copy's pose: a frame, blended toward the one after it.
struct Posture {
    PoseFrames frames;
    PoseState state;
};

vec4 pose_row(Posture posture, uint row) {
    const uint index = posture.state.frame * posture.frames.stride + row;
    precise vec4 value = posture.frames.rows.at[index];
    if (posture.state.blend > 0)
        value = fma(posture.frames.rows.at[index + posture.frames.stride] - value, vec4(posture.state.blend), value);
    return value;
}

// An affine transform is kept as its three rows, and applied as `vec4(point, 1) * rows`.
mat3x4 joint_rows(Posture posture, uint joint) {
    return mat3x4(pose_row(posture, 3u * joint), pose_row(posture, 3u * joint + 1u),
                  pose_row(posture, 3u * joint + 2u));
}

#endif
