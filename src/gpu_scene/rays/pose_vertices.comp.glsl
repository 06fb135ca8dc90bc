// One thread per vertex and pose morphs it, skins it and runs its vertex function. It follows deform().
#version 460
#extension GL_GOOGLE_include_directive : require
#include "gpu_scene/posture.glsl"
#include "gpu_scene/rays/kernels.h"
#ifdef SHADER_MATERIALS
#include "gpu_scene/shaders/vertex_function.glsl"
#endif

layout(local_size_x = kRayGroupSize) in;
PARAMETERS(PosingParameters);

PoseState state_of(uint slot) {
    PoseSlots slots = parameters.slots;
    if (IS_SET(slots.states)) return slots.states.at[slot];
    if (!IS_SET(slots.clips)) return PoseState(0u, 0);
    const GpuClip clip = slots.clips.at[slot / slots.steps];
    const float place = (slot % slots.steps + 0.5) / slots.steps * (clip.frame_count - 1u);
    const uint frame = min(uint(place), clip.frame_count - 2u);
    return PoseState(clip.first_frame + frame, place - frame);
}

mat3x4 blended_joints(Posture posture, uint vertex) {
    if (posture.frames.joint_count == 0u) return mat3x4(1);
    mat3x4 rows = mat3x4(0);
    for (uint slot = 0u; slot < parameters.influences_per_vertex; ++slot) {
        const GpuInfluence influence = parameters.influences.at[vertex * parameters.influences_per_vertex + slot];
        if (influence.weight > 0) rows += influence.weight * joint_rows(posture, influence.joint);
    }
    return rows;
}

// A pose that copies share is displaced as the first copy is.
void displace(uint index, uint slot, uint vertex, Posture posture, inout vec3 position, inout vec3 normal) {
#ifdef SHADER_MATERIALS
    const uint copy = IS_SET(parameters.slots.clips) ? 0u : slot;
    const Instance instance = parameters.instances.at[copy];
    start_site(parameters.binding, instance.linear, world_position(instance, vec3(0)), posture, copy, kMomentNow,
               uvec3(vertex));
    site.binding.moments = parameters.moment;
    const dewdrop_Vertex moved = displace_vertex(parameters.shader, instance, position, normal);
    position = moved.position;
    normal = direction_or(moved.normal * instance.linear, normal);
    parameters.extras.at[index] = moved.extra;
#endif
}

void main() {
    GpuMesh mesh = parameters.mesh;
    const uint index = LINEAR_GROUP * kRayGroupSize + gl_LocalInvocationIndex;
    const uint slot = index / mesh.source_count, vertex = index % mesh.source_count;
    if (slot >= parameters.slots.count) return;
    Posture posture = Posture(parameters.frames, state_of(slot));
    const mat3x4 rows = blended_joints(posture, vertex);
    const mat3 skinning = mat3(transpose(rows));

    const vec3 rest =
        IS_SET(posture.frames.positions) ? posture.frames.positions.at[vertex] : mesh.positions.at[vertex];
    vec3 position = vec4(morphed(rest, posture, mesh, mesh.morph_positions, vertex), 1) * rows;
    vec3 normal = vec3(0);
    if (IS_SET(mesh.normals)) {
        normal = decode_octahedral(unpackSnorm2x16(mesh.normals.at[vertex]));
        normal = direction_or(posed_normal(posture, mesh, vertex, normal, skinning), normal);
    }
    displace(index, slot, vertex, posture, position, normal);
    parameters.positions.at[index] = position;
    if (IS_SET(mesh.normals)) parameters.normals.at[index] = packSnorm2x16(encode_octahedral(normal));
    if (IS_SET(mesh.tangents)) {
        const uint packed = mesh.tangents.at[vertex];
        const vec3 tangent = decode_octahedral(unpackSnorm2x16(packed));
        const vec3 posed =
            direction_or(skinning * morphed(tangent, posture, mesh, mesh.morph_tangents, vertex), tangent);
        const uint flip = (packed ^ uint(determinant(skinning) < 0)) & 1u;
        parameters.tangents.at[index] = packSnorm2x16(encode_octahedral(posed)) & ~1u | flip;
    }
}
