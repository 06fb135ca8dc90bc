// Reads the fields of one world. The kernel's parameters are declared first.
#ifndef DEWDROP_BATCH_WORLD_GLSL
#define DEWDROP_BATCH_WORLD_GLSL

uint this_slot;
uint this_world;

void enter_slot(uint slot) {
    this_slot = slot;
    this_world = IS_SET(parameters.placed.worlds) ? parameters.placed.worlds.at[slot] : slot;
}

float float_in(uint field, uint index) {
    return parameters.fields[field].values.at[this_world * parameters.fields[field].world_stride + index];
}

vec3 floats_in(uint field, uint first) {
    return vec3(float_in(field, first), float_in(field, first + 1u), float_in(field, first + 2u));
}

vec3 vector_in(uint field, uint item) {
    return floats_in(field, 3u * item);
}

mat3 axes_in(uint field, uint first) {
    return mat3(floats_in(field, first), floats_in(field, first + 3u), floats_in(field, first + 6u));
}

mat4x3 affine_map(mat3 linear, vec3 position) {
    return mat4x3(linear[0], linear[1], linear[2], position);
}

// `pose` is as in GpuBody.
mat4x3 pose_of_body(uint pose) {
    if (pose == kNoIndex) return mat4x3(1);
    return affine_map(axes_in(kRotations, 9u * pose), vector_in(kPositions, pose));
}

bool is_shown(uint body) {
    const uint pose = parameters.scene.bodies.at[body].pose;
    return pose == kNoIndex || float_in(kVisible, pose) != 0;
}

// Of a camera or a sensor, in the world.
mat4x3 pose_in(uint field, uint item) {
    const uint first = kPoseFloats * item;
    const mat4x3 own = affine_map(axes_in(field, first), floats_in(field, first + 9u));
    const float carrier = float_in(field, first + 12u);
    return carrier < 0 ? own : pose_of_body(uint(carrier)) * mat4(own);
}

// Metres across a pixel at a point.
float pixel_size_at(const CameraModel camera, float away) {
    return (camera.type == kParallelCamera ? 1 : away) / min(camera.focal_length.x, camera.focal_length.y);
}

#endif
