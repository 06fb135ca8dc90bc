// Morphing and skinning. Everything is precise, so a vertex lands on the same bits in every cluster and stage.
#ifndef DEWDROP_RENDER_POSE_GLSL
#define DEWDROP_RENDER_POSE_GLSL

#include "render/geometry/geometry.glsl"
#include "render/geometry/octahedral.glsl"

// One copy's pose: a frame, blended toward the one after it.
struct Posture {
    PoseFrames frames;
    PoseState state;
};

Posture posture_of(Draw draw, uint copy) {
    Posture posture = Posture(draw.poses, PoseState(0u, 0));
    if (kSceneHasPoses && IS_SET(draw.pose_states)) posture.state = draw.pose_states.at[copy];
    return posture;
}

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

// `vertex` is one of the source mesh's.
vec3 morphed(vec3 rest, Posture posture, GpuMesh mesh, ConstVec3s offsets, uint vertex) {
    precise vec3 value = rest;
    for (uint target = 0; target < posture.frames.morph_count && IS_SET(offsets); ++target) {
        const float weight = pose_row(posture, 3u * posture.frames.joint_count + target / 4u)[target % 4u];
        if (weight != 0) value = fma(offsets.at[target * mesh.source_count + vertex], vec3(weight), value);
    }
    return value;
}

// Sets `rows` to the blend of a cluster vertex's joints. `JOINT(slot)` gives the rows of a joint in the cluster's
// palette.
#define BLEND_JOINTS(rows, mesh, vertex, JOINT)                                             \
    rows = mat3x4(0);                                                                       \
    for (uint quad = 0; quad < mesh.influence_quads; ++quad) {                              \
        const uvec4 influences = mesh.influences.at[(vertex)*mesh.influence_quads + quad];  \
        [[unroll]] for (int index = 0; index < 4; ++index) {                                \
            if (influences[index] >> kSlotBits == 0u) continue;                             \
            const mat3x4 joint = JOINT(influences[index] & ((1u << kSlotBits) - 1u));       \
            const vec4 weight = vec4(float(influences[index] >> kSlotBits) / kWholeWeight); \
            rows = mat3x4(fma(joint[0], weight, rows[0]), fma(joint[1], weight, rows[1]),   \
                          fma(joint[2], weight, rows[2]));                                  \
        }                                                                                   \
    }

mat3x4 bend_of_vertex(Posture posture, GpuMesh mesh, uint cluster, uint vertex) {
    precise mat3x4 rows = mat3x4(1);
    if (posture.frames.joint_count == 0u) return rows;
    const uint first_slot = mesh.palette_ranges.at[cluster].x;
#define JOINT_IN_MEMORY(slot) joint_rows(posture, mesh.palettes.at[first_slot + (slot)])
    BLEND_JOINTS(rows, mesh, vertex, JOINT_IN_MEMORY);
    return rows;
}

vec3 posed_position(Posture posture, GpuMesh mesh, uint vertex, mat3x4 bend) {
    vec3 point = mesh.positions.at[vertex];
    if (IS_SET(posture.frames.positions)) point = posture.frames.positions.at[mesh.sources.at[vertex]];
    if (posture.frames.morph_count > 0u)
        point = morphed(point, posture, mesh, mesh.morph_positions, mesh.sources.at[vertex]);
    const mat4x3 columns = transpose(bend);
    precise vec3 position =
        fma(columns[0], point.xxx, fma(columns[1], point.yyy, fma(columns[2], point.zzz, columns[3])));
    return position;
}

// `vertex` is one of the source mesh's, and `normal` its own.
vec3 posed_normal(Posture posture, GpuMesh mesh, uint vertex, vec3 normal, mat3 bend) {
    const vec3 rest = IS_SET(posture.frames.normals) ? posture.frames.normals.at[vertex] : normal;
    const vec3 turned = cofactors_of(bend) * morphed(rest, posture, mesh, mesh.morph_normals, vertex);
    return direction_or(determinant(bend) < 0 ? -turned : turned, rest);
}

#endif
