// One thread per body or camera of each slot's world puts it where the fields say. A body also chooses its detail.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "batch/batch.h"
#include "gpu_scene/rays/tlas_item.glsl"

layout(local_size_x = kItemGroupSize) in;
PARAMETERS(WorldPlacingParameters);

#include "batch/worlds/world.glsl"

CameraModel placed_camera(uint number) {
    const mat4x3 pose = pose_in(kCameraPoses, number);
    CameraModel camera = parameters.lenses.at[number];
    camera.axes = mat3(pose[0], -pose[1], -pose[2]);
    camera.position = pose[3];
    camera.focal_length = floats_in(kIntrinsics, 4u * number).xy;
    camera.principal_point = floats_in(kIntrinsics, 4u * number + 1u).yz;
    return camera;
}

// The coarsest that no camera can tell from the full shape.
uint choose_level(const GpuBody body, vec3 center, float scale) {
    if (body.level_count == 1u || parameters.detail_error == 0) return body.first_level;
    float pixel_size = 3e38;
    for (uint number = 0u; number < parameters.placed.camera_count; ++number) {
        const CameraModel camera = placed_camera(number);
        pixel_size = min(pixel_size, pixel_size_at(camera, distance(center, camera.position) - body.sphere.w * scale));
    }
    uint level = body.first_level;
    while (level + 1u < body.first_level + body.level_count &&
           parameters.scene.levels.at[level + 1u].error * scale <= parameters.detail_error * pixel_size)
        ++level;
    return level;
}

bool keeps_history() {
    return IS_SET(parameters.drawn_instances) && parameters.fault.at[0] == kNoFault;
}

void place_body(uint number) {
    const GpuBody body = parameters.scene.bodies.at[number];
    const mat4x3 pose = pose_of_body(body.pose);
    const vec3 scales = body.pose != kNoIndex ? vector_in(kScales, body.pose) : vec3(1);
    const mat3 axes = mat3(pose[0] * scales.x, pose[1] * scales.y, pose[2] * scales.z);
    const mat3 linear = axes * mat3(body.from_shape);
    const vec3 position = axes * body.from_shape[3] + pose[3];
    const float scale = max(length(linear[0]), max(length(linear[1]), length(linear[2])));

    RayInstance instance;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) instance.to_world[axis] =
        vec4(transpose(linear)[axis], position[axis]);
    instance.batch = choose_level(body, linear * body.sphere.xyz + position, scale);
    instance.pose = 1u;  // Tells it from the zeros of a world that was never drawn.
    instance.object_id = 0u;
    instance.is_mirrored = uint(determinant(linear / max(scale, 1e-37)) < 0);

    const uint index = this_slot * parameters.scene.body_count + number;
    const float in_tlas = float(is_shown(number) && (number | body.tag) != parameters.scene.scenery);
    WritableRayInstances(parameters.placed.instances).at[index] = instance;
    ConstUvec4s tree = parameters.scene.levels.at[instance.batch].tree;
    parameters.items.at[index] = make_item(number | body.tag, linear * in_tlas, scale * in_tlas, position, tree);
    if (!keeps_history()) return;
    const uint kept = this_world * parameters.scene.body_count + number;
    RayInstance earlier = parameters.drawn_instances.at[kept];
    if (earlier.pose == 0u) earlier = instance;
    WritableRayInstances(parameters.placed.earlier_instances).at[index] = earlier;
    parameters.drawn_instances.at[kept] = instance;
}

// With OpenGL's conventions, and the lens taken for a pinhole.
Moment moment_of(const CameraModel camera) {
    const mat3 to_camera = transpose(mat3(camera.axes[0], -camera.axes[1], -camera.axes[2]));
    const vec3 position = camera.position + parameters.scene.origin;
    const vec2 zoom = 2 * camera.focal_length / parameters.size,
               shift = 2 * camera.principal_point / parameters.size - 1;
    const mat4 projection =
        mat4(zoom.x, 0, 0, 0, 0, zoom.y, 0, 0, -shift.x, shift.y, -1, -1, 0, 0, -2 * camera.near, 0);
    return Moment(mat4(affine_map(to_camera, to_camera * -position)), projection, position, 0);
}

void place_camera(uint number) {
    const CameraModel camera = placed_camera(number);
    const uint index = this_slot * parameters.placed.camera_count + number;
    WritableCameras(parameters.placed.cameras).at[index] = camera;
    if (parameters.placed.moments != 0ul) WritableMoments(parameters.placed.moments).at[index] = moment_of(camera);
    if (!keeps_history()) return;
    const uint kept = this_world * parameters.placed.camera_count + number;
    CameraModel earlier = parameters.drawn_cameras.at[kept];
    if (earlier.focal_length.x == 0) earlier = camera;
    WritableCameras(parameters.placed.earlier_cameras).at[index] = earlier;
    parameters.drawn_cameras.at[kept] = camera;
}

void main() {
    const uint index = LINEAR_GROUP * kItemGroupSize + gl_LocalInvocationIndex;
    const uint in_world = parameters.scene.body_count + parameters.placed.camera_count, number = index % in_world;
    if (index / in_world >= parameters.placed.slot_count) return;
    enter_slot(index / in_world);
    if (number < parameters.scene.body_count) {
        place_body(number);
    } else {
        place_camera(number - parameters.scene.body_count);
    }
}
