// Where a character is and in what pose, from the time alone. It follows placement_of() and pose_of().
#ifndef DEWDROP_GPU_SCENE_CROWD_GLSL
#define DEWDROP_GPU_SCENE_CROWD_GLSL

#include "gpu_scene/geometry.h"
#include "gpu_scene/terrain/heights.glsl"

// The fraction of rate * time, from 0 to 1. Integers wrap exactly, so motion stays smooth at any time.
float turns_by(float rate, CrowdTime time) {
    const uint64_t product = uint64_t(int64_t(rate * exp2(float(64 - kTickBits)))) * time.ticks;
    return float(uint(product >> 40)) * exp2(-24.0);
}

// `period` is 0 along an axis without end.
float travelled(float start, float velocity, float period, CrowdTime time) {
    if (period == 0) return start + velocity * time.seconds;
    const float turns = start / period + turns_by(velocity / period, time);
    return period * (turns - floor(turns + 0.5));
}

mat3 rotation_matrix(vec4 quaternion) {
    const vec3 v = quaternion.xyz;
    const mat3 crossing = mat3(0, v.z, -v.y, -v.z, 0, v.x, v.y, -v.x, 0);
    return mat3(1) + 2 * quaternion.w * crossing + 2 * crossing * crossing;
}

Instance character_instance(GpuCrowd crowd, GpuCharacter character, CrowdTime time) {
    const mat3 rotation = rotation_matrix(character.rotation);
    vec3 position = character.position;
    if (character.travel != 0) {
        const vec3 velocity = rotation[2] * character.travel;
        position = vec3(travelled(position.x, velocity.x, crowd.area.x, time), position.y + velocity.y * time.seconds,
                        travelled(position.z, velocity.z, crowd.area.y, time));
    }
    if (IS_SET(crowd.ground.samples))
        position.y += terrain_height(crowd.ground, crowd.origin_high.xz + (crowd.origin_low.xz + position.xz));
    return Instance(rotation * character.scale, crowd.origin_high, crowd.origin_low + position, character.scale);
}

PoseState character_pose(GpuCrowd crowd, GpuCharacter character, CrowdTime time) {
    const GpuClip clip = crowd.clips.at[character.clip];
    const float place =
        fract(character.phase + turns_by(character.speed / clip.duration, time)) * (clip.frame_count - 1u);
    const uint frame = min(uint(place), clip.frame_count - 2u);
    return PoseState(clip.first_frame + frame, place - frame);
}

#endif
