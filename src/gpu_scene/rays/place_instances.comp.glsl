// One thread per instance writes its RayInstance, and its TlasItem unless it is merged.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "accel/gpu/intersect.glsl"
#include "gpu_scene/posture.glsl"
#include "gpu_scene/rays/kernels.h"

layout(local_size_x = kRayGroupSize) in;
PARAMETERS(RayPlacingParameters);

// Several times the rounding error of a float.
const float kRounding = exp2(-20.0);

InstanceSpan span_of(uint instance) {
    uint span = 0u;
    for (uint step = 1u << findMSB(parameters.span_count); step > 0u; step >>= 1) {
        const uint later = min(span + step, parameters.span_count - 1u);
        if (parameters.spans.at[later].first_instance <= instance) span = later;
    }
    return parameters.spans.at[span];
}

uint pose_of(InstanceSource source, uint copy) {
    if (IS_SET(source.slots.states)) return copy;
    if (!IS_SET(source.slots.clips)) return source.slots.count > 1u ? copy : 0u;
    const uint number = source.characters.at[copy].clip;
    const GpuClip clip = source.slots.clips.at[number];
    const PoseState state = source.states.at[copy];
    const float share = (state.frame - clip.first_frame + state.blend) / (clip.frame_count - 1u);
    return number * source.slots.steps + min(uint(share * source.slots.steps), source.slots.steps - 1u);
}

mat3 magnitudes_of(mat3 matrix) {
    return mat3(abs(matrix[0]), abs(matrix[1]), abs(matrix[2]));
}

TlasItem make_item(uint tagged, Instance instance, vec3 position, ConstUvec4s tree) {
    TlasItem item;
    const uvec4 root = tree.at[0], links = tree.at[1];
    const vec3 half_size = 127.5 * grid_steps(root, links), center = uintBitsToFloat(root.xyz) + half_size;
    const vec3 mesh_reach = abs(center) + half_size;
    const float scale = abs(instance.scale);
    float world_error = kRounding * max_of(magnitudes_of(instance.linear) * mesh_reach + abs(position));
    const vec3 middle = instance.linear * center + position;
    const vec3 reach = magnitudes_of(instance.linear) * half_size + 2 * world_error;

    // A copy that is squashed flat has no inverse, so boxes are tested in a slightly thicker one, and grown to match.
    mat3 axes = instance.linear / max(scale, 1e-37);
    const mat3 cofactors = cofactors_of(axes);
    const float area =
        sqrt(dot(cofactors[0], cofactors[0]) + dot(cofactors[1], cofactors[1]) + dot(cofactors[2], cofactors[2]));
    const float kLeastThickness = exp2(-10.0);
    const float volume = dot(axes[0], cofactors[0]);
    if (abs(volume) < kLeastThickness * area * area) {
        const mat3 thickening = cofactors * (volume < 0 ? -kLeastThickness : kLeastThickness);
        axes += thickening;
        world_error += scale * max_of(magnitudes_of(thickening) * mesh_reach);
    }
    const mat3 inverse_rows = cofactors_of(axes);
    const float thickened_volume = dot(axes[0], inverse_rows[0]);
    const float shear = length(axes[0]) * length(axes[1]) * length(axes[2]) / abs(thickened_volume);

    const bool is_met = links.w != 0u && abs(thickened_volume * scale) > 1e-36;
    item.low = is_met ? middle - reach : vec3(3e38);
    item.high = is_met ? middle + reach : vec3(-3e38);
    item.rows[0] = uvec4(tagged, unpackUint2x32(uint64_t(tree)), floatBitsToUint(world_error));
    item.rows[1] = uvec4(kInstanceMark, floatBitsToUint(is_met ? kRounding * shear * max_of(mesh_reach) : 0), 0, 0);
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        const vec3 row = is_met ? inverse_rows[axis] / (thickened_volume * scale) : mat3(1)[axis];
        item.rows[2 + axis] = floatBitsToUint(vec4(row, position[axis]));
    }
    return item;
}

void main() {
    const uint index = LINEAR_GROUP * kRayGroupSize + gl_LocalInvocationIndex;
    if (index >= parameters.instance_count) return;
    const InstanceSpan span = span_of(index);
    InstanceSource source = parameters.sources.at[span.batch];
    const uint copy = index - source.first_instance;
    const Instance instance = source.instances.at[copy];
    precise const vec3 position =
        (instance.position_high - parameters.origin_high) + (instance.position_low - parameters.origin_low);

    RayInstance placed;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) placed.to_world[axis] =
        vec4(transpose(instance.linear)[axis], position[axis]);
    placed.batch = span.batch;
    placed.pose = pose_of(source, copy);
    placed.object_id = IS_SET(source.object_ids) ? source.object_ids.at[copy] : source.object_id;
    placed.is_mirrored = uint(instance.scale < 0);
    parameters.instances.at[index] = placed;
    if (span.first_item == kNoIndex) return;
    ConstUvec4s tree = ConstUvec4s(uint64_t(source.trees) + 16ul * source.tree_rows * placed.pose);
    parameters.items.at[span.first_item + index - span.first_instance] =
        make_item(index | source.tag, instance, position, tree);
}
