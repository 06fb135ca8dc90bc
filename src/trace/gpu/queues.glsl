// Moving paths between registers and the wave's queues.
#include "trace/gpu/wave.h"
#include "trace/transport/path.h"

PARAMETERS(WaveParameters);

uint pixel_of(uint place) {
    return parameters.first_pixel + place / parameters.sample_count;
}

uint sample_of(uint place) {
    return parameters.first_sample + place % parameters.sample_count;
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
                uintBitsToFloat(payload.xyz), vec4(0), last_choice.xyz, last_choice.w,
                make_sampler(parameters.settings.seed, pixel_of(place), sample_of(place)), details.z,
                bounces_in(details.w), bitfieldExtract(details.w, int(kCounterBits), int(kCounterBits)),
                details.w >> 2 * kCounterBits != 0u);
}
