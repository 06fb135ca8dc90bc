// Poses on the device.
#ifndef DEWDROP_GPU_SCENE_POSE_FRAMES_H
#define DEWDROP_GPU_SCENE_POSE_FRAMES_H

#include "gpu/shared.h"

SHARED_BEGIN(dewdrop::gpu_scene)
#ifdef __cplusplus
using namespace dewdrop::gpu;
#endif

// Poses, one after another. Each has three rows for each joint, then the morph weights.
struct PoseFrames {
    ConstVec4s rows;
    ConstVec3s positions;  // See Pose. Either may have no address.
    ConstVec3s normals;
    uint stride;
    uint joint_count;
    uint morph_count;
    float stretch;  // The most that a joint enlarges anything.
};

struct PoseState {
    uint frame;
    float blend;  // Toward the next frame.
};

CONST_ARRAY(PoseStates, PoseState, 8);

SHARED_END

#endif
