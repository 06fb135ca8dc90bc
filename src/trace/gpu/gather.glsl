// What the kernels of a gather share; see gather.h.
#include "trace/gpu/cells.glsl"
#include "trace/gpu/queues.glsl"

bool is_toward_sun(vec3 direction) {
    return dot(direction, parameters.gather.settings.sun) > parameters.gather.settings.sun_cosine;
}

// Whether the caller lights the point that it leaves from, or link_hits.comp.glsl does.
bool is_lit_otherwise(const ShadowRay shadow) {
    return shadow.is_to_lamp || (shadow.distance == kFarthest && is_toward_sun(shadow.direction));
}

// A trainer starts at the hit that it was linked at, with no way left to go.
bool is_new_trainer(const Path path, uint place, const Intersection hit) {
    return place % kPlacesPerRay == kTrainerPlace && path.near == hit.distance;
}

bool is_first_leg(const Path path, uint place) {
    return place % kPlacesPerRay == kBouncedPlace && path.bounces == 1u;
}

// The last number of a place for direct light says whether that came from the sky.
void add_found_light(uint place, vec3 radiance, bool is_sky) {
    if (radiance != vec3(0)) parameters.gathered.at[place + kFoundPlace] += vec4(radiance, is_sky);
}

// Of the fixed point in which a cell's trainers are added up; integers do so alike in any order.
float steps_per_radiance(uint slot) {
    const float brightest = uintBitsToFloat(parameters.gather.cache_sums.at[slot].w);
    return exp2(31.0) / (parameters.gather.cache.cells.at[slot].count * max(brightest, 1e-25));
}
