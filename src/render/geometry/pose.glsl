// Skinning the vertices of meshlets. Everything is precise, so a vertex lands on the same bits in every meshlet and
// stage.
#ifndef DEWDROP_RENDER_POSE_GLSL
#define DEWDROP_RENDER_POSE_GLSL

#include "render/geometry/geometry.glsl"

Posture posture_of(Draw draw, uint copy) {
    Posture posture = Posture(draw.poses, PoseState(0u, 0));
    if (kSceneHasPoses && IS_SET(draw.pose_states)) posture.state = draw.pose_states.at[copy];
    return posture;
}

// Sets `rows` to the blend of a meshlet vertex's joints. `JOINT(slot)` gives the rows of a joint in the meshlet's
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

mat3x4 skinning_of_vertex(Posture posture, GpuMesh mesh, uint meshlet, uint vertex) {
    precise mat3x4 rows = mat3x4(1);
    if (posture.frames.joint_count == 0u) return rows;
    const uint first_slot = mesh.palette_ranges.at[meshlet].x;
#define JOINT_IN_MEMORY(slot) joint_rows(posture, mesh.palettes.at[first_slot + (slot)])
    BLEND_JOINTS(rows, mesh, vertex, JOINT_IN_MEMORY);
    return rows;
}

vec3 posed_position(Posture posture, GpuMesh mesh, uint vertex, mat3x4 skinning) {
    vec3 point = mesh.positions.at[vertex];
    if (IS_SET(posture.frames.positions)) point = posture.frames.positions.at[mesh.sources.at[vertex]];
    if (posture.frames.morph_count > 0u)
        point = morphed(point, posture, mesh, mesh.morph_positions, mesh.sources.at[vertex]);
    const mat4x3 columns = transpose(skinning);
    precise vec3 position =
        fma(columns[0], point.xxx, fma(columns[1], point.yyy, fma(columns[2], point.zzz, columns[3])));
    return position;
}

#endif
