// Writes a pixel of the passes.
#ifndef DEWDROP_BATCH_LABELS_GLSL
#define DEWDROP_BATCH_LABELS_GLSL

#include "batch/views/interaction.glsl"

struct Labels {
    float depth;
    vec3 normal;
    vec3 albedo;
    vec3 position;
    vec2 motion;
    uvec4 ids;
};

const Labels kNothing = Labels(0, vec3(0), vec3(0), vec3(0), vec2(0), uvec4(0));

vec2 motion_of(BodyTriangle triangle, const CameraModel camera) {
    ConstVec3s positions = triangle.attributes.batch.positions;
    const uvec3 vertices = triangle.attributes.vertices;
    const vec3 in_mesh = mat3(positions.at[vertices.x], positions.at[vertices.y], positions.at[vertices.z]) *
                         triangle.attributes.weights;
    const vec4 in_shape =
        vec4(map_of(parameters.scene.shape_parts.at[triangle.shape_part].to_shape) * vec4(in_mesh, 1), 1);
    // Both ends are found in the same way, so what is still has no motion at all.
    const vec3 now = map_of(instances_in(parameters.placed.instances).at[triangle.body].to_world) * in_shape;
    const vec3 before = map_of(instances_in(parameters.placed.earlier_instances).at[triangle.body].to_world) * in_shape;
    const CameraModel earlier = Cameras(parameters.placed.earlier_cameras).at[this_view];
    vec2 motion = pixel_of_offset(camera, now - camera.position).place -
                  pixel_of_offset(earlier, before - earlier.position).place;
    // A panorama's ends meet.
    const float turn = 2 * kPi * camera.focal_length.x;
    if (camera.type == kPanoramaCamera) motion.x -= turn * round(motion.x / turn);
    return motion;
}

Labels labels_of(BodyTriangle triangle, const Interaction interaction, const CameraModel camera) {
    const vec3 offset = triangle.position - camera.position;
    const bool is_unlit = (material_of(triangle).at[0].flags & kMaterialUnlit) != 0u;
    return Labels(sees_around(camera) ? length(offset) : dot(offset, camera.axes[2]), interaction.hit.surface.normal,
                  is_unlit ? interaction.hit.surface.emission : interaction.hit.surface.color,
                  triangle.position + parameters.scene.origin,
                  IS_SET(parameters.images.motions) ? motion_of(triangle, camera) : vec2(0), triangle.own.ids);
}

void write_labels(uint index, const Labels labels) {
    if (IS_SET(parameters.images.depths)) parameters.images.depths.at[index] = labels.depth;
    if (IS_SET(parameters.images.normals)) write_vector(parameters.images.normals, index, labels.normal);
    if (IS_SET(parameters.images.albedos)) write_vector(parameters.images.albedos, index, labels.albedo);
    if (IS_SET(parameters.images.positions)) write_vector(parameters.images.positions, index, labels.position);
    if (IS_SET(parameters.images.motions)) parameters.images.motions.at[index] = labels.motion;
    [[unroll]] for (uint pass = 0u; pass < kIdPasses; ++pass) {
        if (IS_SET(parameters.images.ids[pass])) parameters.images.ids[pass].at[index] = labels.ids[pass];
    }
}

#endif
