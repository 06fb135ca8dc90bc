#version 460
#extension GL_GOOGLE_include_directive : require
// Takes each path past its hit, and queues its next rays.
layout(constant_id = 1) const uint kUsedMaps = 0xffffu;
layout(constant_id = 2) const uint kTask = 0u;
#define USED_MAPS kUsedMaps

#include "trace/gpu/gather.glsl"

layout(local_size_x = kWaveGroupSize) in;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (kTask == kShadeGather && parameters.step <= parameters.gather.last_cached_step) {
        if (index >= parameters.counts.at[parameters.step].going_on) return;
        index = parameters.gather.going_on.at[index];
    }
    if (index >= parameters.counts.at[parameters.step].paths) return;
    uint place;
    Path path = load_path(index, place);
    const Intersection hit = load_hit(index);
    const Path before = path;
    const uint shadow_key = shadow_coverage_key(coverage_key(path));

    ShadowRay shadow = ShadowRay(vec3(0), 0.0, vec3(0), vec3(0), false);
    if (kTask == kShadeGuides) {
        advance_guide(parameters.scene, parameters.settings, hit, path);
    } else {
        shadow = advance_path(parameters.scene, parameters.settings, hit, path);
        if (parameters.settings.most_indirect > 0)
            clamp_indirect(parameters.settings.most_indirect, before.is_sharp, before.bounces, path.gathered.rgb,
                           shadow);
    }
    if (kTask == kShadeGather && is_first_leg(before, place)) {
        const bool is_sky = hit.triangle == kNone;
        if (!is_sky || !is_toward_sun(before.direction) || before.medium != kNone)
            add_found_light(place, path.gathered.rgb, is_sky);
        path.gathered = vec4(0);
    }
    if (kTask == kShadeGather && is_new_trainer(before, place, hit) && is_lit_otherwise(shadow))
        shadow.radiance = vec3(0);
    if (shadow.distance == 0) gather(path, shadow.radiance);
    if (path.gathered != vec4(0)) {
        parameters.gathered.at[place] =
            kTask == kShadeGuides ? path.gathered : parameters.gathered.at[place] + path.gathered;
    }
    if (kTask == kShadeGather && path.is_sharp && is_alive(path))
        atomicOr(parameters.counts.at[parameters.step + 1u].has_sharp, 1u);

    queue_rays(path, place, shadow, place, hit, shadow_key);
}
