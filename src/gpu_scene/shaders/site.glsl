// Defines what shader/interface.glsl promises to materials, for the point that `site` describes.
#ifndef DEWDROP_GPU_SCENE_SITE_GLSL
#define DEWDROP_GPU_SCENE_SITE_GLSL

#include "gpu_scene/joints.glsl"
#include "gpu_scene/shaders/binding.h"

struct Site {
    ShaderBinding binding;
    mat4x3 to_world;
    Posture posture;
    uint copy;
    uint moment;
    uvec3 vertices;  // Of the source mesh. A vertex function has the same one three times.
    vec3 weights;

    // A surface function's weights, positions and extras at the pixel's centre change by these from pixel to pixel.
    vec3 center_weights;
    mat2x3 weight_steps;
    mat2x3 position_steps;
    mat2x4 extra_steps;
};

Site site;

void start_site(BindingAddress binding, mat3 linear, vec3 position, Posture posture, uint copy, uint moment,
                uvec3 vertices) {
    site.binding = binding.at[0];
    site.to_world = mat4x3(linear[0], linear[1], linear[2], position);
    site.posture = posture;
    site.copy = copy;
    site.moment = moment;
    site.vertices = vertices;
    site.weights = site.center_weights = vec3(1, 0, 0);
}

vec4 dewdrop_parameter(uint index) {
    return site.binding.values.at[index];
}

float dewdrop_input(uint offset, bool blends) {
    const uvec3 places = site.vertices * site.binding.stride + offset;
    ConstFloats inputs = site.binding.inputs;
    const vec3 weights = site.center_weights;
    if (!blends)
        return inputs.at[weights.x >= max(weights.y, weights.z) ? places.x
                         : weights.y >= weights.z               ? places.y
                                                                : places.z];
    const float first = inputs.at[places.x];
    return first + dot(vec2(inputs.at[places.y], inputs.at[places.z]) - first, site.weights.yz);
}

mat4 dewdrop_world() {
    return mat4(site.to_world);
}

mat4 dewdrop_view() {
    return site.binding.moments.at[site.moment].view;
}

mat4 dewdrop_projection() {
    return site.binding.moments.at[site.moment].projection;
}

vec3 dewdrop_camera_position() {
    return site.binding.moments.at[site.moment].camera_position;
}

float dewdrop_time() {
    return site.binding.moments.at[site.moment].time;
}

int dewdrop_instance_id() {
    return int(site.copy);
}

mat4 dewdrop_joint(uint index) {
    if (index >= site.posture.frames.joint_count) return mat4(1);
    return mat4(transpose(joint_rows(site.posture, index)));
}

vec4 dewdrop_textureGrad(dewdrop_sampler2D image, vec2 uv, vec2 dx, vec2 dy) {
    const GpuMap map = site.binding.maps.at[image.index];
    return textureGrad(textures[nonuniformEXT(map.texture)], map.transform * vec3(uv, 1), mat2(map.transform) * dx,
                       mat2(map.transform) * dy);
}

vec4 dewdrop_textureLod(dewdrop_sampler2D image, vec2 uv, float level) {
    const GpuMap map = site.binding.maps.at[image.index];
    return textureLod(textures[nonuniformEXT(map.texture)], map.transform * vec3(uv, 1), level);
}

// A level that the image lacks gives its last.
int existing_level(uint slot, int level) {
    return clamp(level, 0, textureQueryLevels(textures[nonuniformEXT(slot)]) - 1);
}

ivec2 dewdrop_textureSize(dewdrop_sampler2D image, int level) {
    const uint slot = site.binding.maps.at[image.index].texture;
    return textureSize(textures[nonuniformEXT(slot)], existing_level(slot, level));
}

vec4 dewdrop_texelFetch(dewdrop_sampler2D image, ivec2 texel, int level) {
    const uint slot = site.binding.maps.at[image.index].texture;
    return texelFetch(textures[nonuniformEXT(slot)], clamp(texel, ivec2(0), dewdrop_textureSize(image, level) - 1),
                      existing_level(slot, level));
}

dewdrop_Surface dewdrop_surface_for(uint run, dewdrop_Surface center) {
    site.weights = site.center_weights;
    if (run > dewdrop_kRunDown) return center;
    site.weights += site.weight_steps[run];
    center.position += site.position_steps[run];
    center.extra += site.extra_steps[run];
    return center;
}

#endif
