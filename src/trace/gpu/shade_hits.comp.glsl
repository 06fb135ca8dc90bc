#version 460
#extension GL_GOOGLE_include_directive : require
// Takes each path past its hit, and queues its next rays.
layout(constant_id = 1) const uint kUsedMaps = 0xffffu;
layout(constant_id = 2) const uint kHasInstances = 1u;
layout(constant_id = 3) const uint kIsGuide = 0u;
#define USED_MAPS kUsedMaps

#include "trace/gpu/queues.glsl"

layout(local_size_x = kWaveGroupSize) in;

// Where this invocation's path and shadow ray go in their queues, with one atomic for each queue in a subgroup.
uvec2 claim_places(bool for_path, bool for_shadow) {
    const uvec4 paths = subgroupBallot(for_path);
    const uvec4 shadows = subgroupBallot(for_shadow);
    const uvec2 wanted = uvec2(subgroupBallotBitCount(paths), subgroupBallotBitCount(shadows));
    uvec2 first = uvec2(0);
    if (subgroupElect()) {
        if (wanted.x > 0u) first.x = atomicAdd(parameters.counts.at[parameters.step + 1u].paths, wanted.x);
        if (wanted.y > 0u) first.y = atomicAdd(parameters.counts.at[parameters.step + 1u].shadows, wanted.y);
    }
    return subgroupBroadcastFirst(first) +
           uvec2(subgroupBallotExclusiveBitCount(paths), subgroupBallotExclusiveBitCount(shadows));
}

void main() {
    const uint index = gl_GlobalInvocationID.x;
    if (index >= parameters.counts.at[parameters.step].paths) return;
    uint place;
    Path path = load_path(index, place);
    const uvec4 bits = parameters.hits.at[index];
    const Intersection hit = Intersection(uintBitsToFloat(bits.x), uintBitsToFloat(bits.y), uintBitsToFloat(bits.z),
                                          bits.w, kHasInstances != 0u ? parameters.hit_instances.at[index] : kNone);
    const uint shadow_key = shadow_coverage_key(coverage_key(path));

    ShadowRay shadow = ShadowRay(vec3(0), 0.0, vec3(0), vec3(0));
    if (kIsGuide != 0u) {
        advance_guide(parameters.scene, parameters.settings, hit, path);
    } else {
        shadow = advance_path(parameters.scene, parameters.settings, hit, path);
    }
    if (shadow.distance == 0) gather(path, shadow.radiance);
    if (path.gathered != vec4(0)) {
        parameters.gathered.at[place] = kIsGuide != 0u ? path.gathered : parameters.gathered.at[place] + path.gathered;
    }

    const bool has_shadow = shadow.distance > 0 && shadow.radiance != vec3(0);
    const uvec2 places = claim_places(is_alive(path), has_shadow);
    if (is_alive(path)) store_path(places.x, path, place);
    if (has_shadow) {
        parameters.shadows.origins.at[places.y] = vec4(shadow.origin, shadow.distance);
        parameters.shadows.directions.at[places.y] = uvec4(floatBitsToUint(shadow.direction), hit.triangle);
        parameters.shadows.details.at[places.y] = uvec4(hit.instance, shadow_key, 0, 0);
        parameters.shadows.payloads.at[places.y] = uvec4(floatBitsToUint(shadow.radiance), place);
    }
}
