// Moving paths between registers and the wave's queues.
#include "trace/gpu/wave.h"

PARAMETERS(WaveParameters);

#include "trace/transport/path.h"

uint pixel_of(uint place) {
    const uint index = parameters.first_pixel + place / parameters.sample_count;
    return IS_SET(parameters.pixels) ? parameters.pixels.at[index] : index;
}

uint sample_of(uint place) {
    return parameters.first_sample + place % parameters.sample_count;
}

Sampler sampler_of(uint place) {
    if (IS_SET(parameters.gather.rays)) {
        const uvec2 source = parameters.gather.rays.at[place / kPlacesPerRay].source;
        return Sampler(source.x, source.y);
    }
    return make_sampler(parameters.settings.seed, pixel_of(place), sample_of(place));
}

void store_path(uint index, const Path path, uint place) {
    PathQueue queue = parameters.next_paths;
    const uint counters = path.bounces | path.steps << kCounterBits | uint(path.is_sharp) << 2 * kCounterBits;
    queue.rays.origins.at[index] = vec4(path.origin, path.near);
    queue.rays.directions.at[index] = uvec4(floatBitsToUint(path.direction), path.source_triangle);
    queue.rays.details.at[index] = uvec4(path.source_instance, coverage_key(path), path.medium, counters);
    queue.rays.payloads.at[index] = uvec4(floatBitsToUint(path.throughput), place);
    queue.last_choices.at[index] = vec4(path.last_normal, path.last_density);
}

uint bounces_in(uint counters) {
    return bitfieldExtract(counters, 0, int(kCounterBits));
}

bool is_sharp_in(uint counters) {
    return bitfieldExtract(counters, int(2 * kCounterBits), 1) != 0u;
}

// What the path has gathered so far stays in memory, so it starts from nothing.
Path load_path(uint index, out uint place) {
    PathQueue queue = parameters.paths;
    const vec4 origin = queue.rays.origins.at[index];
    const uvec4 direction = queue.rays.directions.at[index];
    const uvec4 details = queue.rays.details.at[index];
    const uvec4 payload = queue.rays.payloads.at[index];
    const vec4 last_choice = queue.last_choices.at[index];
    place = payload.w;
    return Path(origin.xyz, origin.w, uintBitsToFloat(direction.xyz), direction.w, details.x,
                uintBitsToFloat(payload.xyz), vec4(0), last_choice.xyz, last_choice.w, sampler_of(place), details.z,
                bounces_in(details.w), bitfieldExtract(details.w, int(kCounterBits), int(kCounterBits)),
                is_sharp_in(details.w));
}

Intersection load_hit(uint index) {
    const uvec4 bits = parameters.hits.at[index];
    return Intersection(uintBitsToFloat(bits.x), uintBitsToFloat(bits.y), uintBitsToFloat(bits.z), bits.w,
                        parameters.hit_instances.at[index]);
}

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

// Queues for the next step whichever of the two is still to be traced. Both leave from `hit`.
void queue_rays(const Path path, uint place, const ShadowRay shadow, uint shadow_place, const Intersection hit,
                uint shadow_key) {
    const bool has_shadow = shadow.distance > 0 && shadow.radiance != vec3(0);
    const uvec2 places = claim_places(is_alive(path), has_shadow);
    if (is_alive(path)) store_path(places.x, path, place);
    if (has_shadow) {
        parameters.shadows.origins.at[places.y] = vec4(shadow.origin, shadow.distance);
        parameters.shadows.directions.at[places.y] = uvec4(floatBitsToUint(shadow.direction), hit.triangle);
        parameters.shadows.details.at[places.y] = uvec4(hit.instance, shadow_key, 0, 0);
        parameters.shadows.payloads.at[places.y] = uvec4(floatBitsToUint(shadow.radiance), shadow_place);
    }
}
