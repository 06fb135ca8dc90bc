// From the number of a point or line to its ends in space.
#ifndef DEWDROP_RENDER_PRIMITIVE_GLSL
#define DEWDROP_RENDER_PRIMITIVE_GLSL

#include "render/frame.glsl"

// A scene of points alone is spared the work for second ends.
layout(constant_id = 3) const bool kSceneHasLines = true;

struct Primitive {
    uint number;
    uint draw;
    uint copy;
    uvec2 vertices;  // The same one twice for a point.
};

#define SOURCE_OF(primitive) parameters.points.draws.at[primitive.draw]

Primitive primitive_of(uint number) {
    const uint last_draw = parameters.points.draw_count - 1u;
    Primitive primitive = Primitive(number, 0u, 0u, uvec2(0));
    for (uint step = last_draw == 0u ? 0u : 1u << findMSB(last_draw); step > 0u; step >>= 1) {
        const uint later = min(primitive.draw + step, last_draw);
        if (parameters.points.draws.at[later].first_primitive <= number) primitive.draw = later;
    }
    const uint count = SOURCE_OF(primitive).primitive_count, in_draw = number - SOURCE_OF(primitive).first_primitive;
    if (in_draw >= count) primitive.copy = in_draw / count;
    const uint is_line = kSceneHasLines ? SOURCE_OF(primitive).is_lines : 0u;
    primitive.vertices = ((in_draw - primitive.copy * count) << is_line) + uvec2(0, is_line);
    return primitive;
}

bool is_line(Primitive primitive) {
    return kSceneHasLines && primitive.vertices.x != primitive.vertices.y;
}

// Where a copy is and how it is bent, now or in the snapshot that motion is measured from.
struct Placement {
    Instance instance;
    Posture posture;
};

Placement placement_now(Primitive primitive) {
    return Placement(SOURCE_OF(primitive).draw.instances.at[primitive.copy],
                     Posture(SOURCE_OF(primitive).draw.poses, PoseState(0u, 0)));
}

Placement placement_before(Primitive primitive) {
    const uint64_t instances =
        uint64_t(SOURCE_OF(primitive).draw.instances) + parameters.geometry.to_previous_instances;
    return Placement(Instances(instances).at[primitive.copy],
                     Posture(SOURCE_OF(primitive).draw.previous_poses, PoseState(0u, 0)));
}

mat3x4 skinning_of(Primitive primitive, Posture posture, uint vertex) {
    if (posture.frames.joint_count == 0u) return mat3x4(1);
    const uint count = SOURCE_OF(primitive).influence_count;
    mat3x4 rows = mat3x4(0);
    for (uint index = 0; index < count; ++index) {
        const uvec2 influence = SOURCE_OF(primitive).influences.at[vertex * count + index];
        const float weight = uintBitsToFloat(influence.y);
        if (weight > 0) rows += weight * joint_rows(posture, influence.x);
    }
    return rows;
}

vec3 place_vertex(Primitive primitive, Placement placement, uint vertex) {
    GpuMesh mesh = SOURCE_OF(primitive).draw.mesh;
    vec3 point = mesh.positions.at[vertex];
    if (kSceneHasPoses) {
        Posture posture = placement.posture;
        if (IS_SET(posture.frames.positions)) point = posture.frames.positions.at[vertex];
        point = vec4(morphed(point, posture, mesh, mesh.morph_positions, vertex), 1) *
                skinning_of(primitive, posture, vertex);
    }
    return placement.instance.linear * point + relative_position(placement.instance, parameters.view);
}

// Relative to the view's origin.
mat2x3 ends_of(Primitive primitive, Placement placement) {
    const vec3 first = place_vertex(primitive, placement, primitive.vertices.x);
    return mat2x3(first, is_line(primitive) ? place_vertex(primitive, placement, primitive.vertices.y) : first);
}

// `share` is of the way from the first end to the second.
SurfacePoint uvs_and_color_of(Primitive primitive, float share) {
    return uvs_and_color_at(SOURCE_OF(primitive).draw.mesh, primitive.vertices.xyy,
                            Barycentrics(vec3(1 - share, share, 0), vec3(0), vec3(0)), 0);
}

#endif
