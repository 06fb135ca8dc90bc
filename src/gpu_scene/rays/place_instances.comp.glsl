// One thread per instance writes its RayInstance, and its TlasItem unless it is merged.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "gpu_scene/rays/kernels.h"
#include "gpu_scene/rays/tlas_item.glsl"

layout(local_size_x = kRayGroupSize) in;
PARAMETERS(RayPlacingParameters);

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
    const float frame = state.frame - clip.first_frame + state.blend;
    // One that is fading has a frame of its own, past those of the clips.
    const float share =
        frame < clip.frame_count ? frame / (clip.frame_count - 1u) : fract(source.characters.at[copy].phase);
    return number * source.slots.steps + min(uint(share * source.slots.steps), source.slots.steps - 1u);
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
        make_item(index | source.tag, instance.linear, abs(instance.scale), position, tree);
}
