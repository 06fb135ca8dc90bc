// Morphing and skinning a mesh's vertices.
#ifndef DEWDROP_GPU_SCENE_POSTURE_GLSL
#define DEWDROP_GPU_SCENE_POSTURE_GLSL

#include "gpu_scene/geometry.h"
#include "gpu_scene/joints.glsl"
#include "gpu_scene/octahedral.glsl"

// Safe for vectors too short to square, and for zero.
vec3 direction_or(vec3 vector, vec3 fallback) {
    const float largest = max(abs(vector.x), max(abs(vector.y), abs(vector.z)));
    return largest > 1e-30 ? normalize(vector / largest) : fallback;
}

// Turns normals as the inverse transpose does, times the determinant.
mat3 cofactors_of(mat3 linear) {
    return mat3(cross(linear[1], linear[2]), cross(linear[2], linear[0]), cross(linear[0], linear[1]));
}

// `vertex` is one of the source mesh's.
vec3 morphed(vec3 rest, Posture posture, GpuMesh mesh, ConstVec3s offsets, uint vertex) {
    precise vec3 value = rest;
    for (uint target = 0; target < posture.frames.morph_count && IS_SET(offsets); ++target) {
        const float weight = pose_row(posture, 3u * posture.frames.joint_count + target / 4u)[target % 4u];
        if (weight != 0) value = fma(offsets.at[target * mesh.source_count + vertex], vec3(weight), value);
    }
    return value;
}

// `vertex` is one of the source mesh's, and `normal` its own.
vec3 posed_normal(Posture posture, GpuMesh mesh, uint vertex, vec3 normal, mat3 skinning) {
    const vec3 rest = IS_SET(posture.frames.normals) ? posture.frames.normals.at[vertex] : normal;
    const vec3 turned = cofactors_of(skinning) * morphed(rest, posture, mesh, mesh.morph_normals, vertex);
    return direction_or(determinant(skinning) < 0 ? -turned : turned, rest);
}

#endif
