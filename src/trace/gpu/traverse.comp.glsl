#version 460
#extension GL_GOOGLE_include_directive : require
// Traces a queue of rays. A subgroup stays until the queue is empty, and hands new rays to its idle invocations as
// soon as there are enough of them (Aila and Laine 2009). Then they help with the rays that are left.
layout(constant_id = 4) const uint kUsedMaps = 0u;
#define USED_MAPS kUsedMaps

#include "trace/gpu/queues.glsl"

layout(local_size_x = kWaveGroupSize) in;

layout(constant_id = 1) const uint kFeatures = 0u;
layout(constant_id = 2) const uint kStackSize = 32u;
// How many idle invocations make a subgroup take more rays. With 0 it takes rays only once, for software drivers,
// which cut long loops off.
layout(constant_id = 3) const uint kRefillAt = 0u;

const bool kShadows = (kFeatures & kForShadows) != 0u;
const bool kCulling = (kFeatures & kWithCulling) != 0u;
const bool kFilters = (kFeatures & (kWithCutOuts | kWithCulling)) != 0u;
const bool kPanes = (kFeatures & kWithPanes) != 0u;
const bool kTakesAnyHit = kShadows && !kPanes;

#define QUEUE(field) (kShadows ? parameters.shadows.field : parameters.paths.rays.field)

// The state of this invocation's ray.
uint ray_index = kNone;
uint source_triangle;
uint panes_crossed;

vec3 world_direction() {
    return uintBitsToFloat(QUEUE(directions).at[ray_index].xyz);
}

Intersection intersection_of(const RayHit hit) {
    return Intersection(hit.distance, hit.u, hit.v, hit.triangle, hit.instance);
}

bool counts_as_hit(const RayHit candidate, bool is_cut_out) {
    if (candidate.triangle == source_triangle && candidate.instance == QUEUE(details).at[ray_index].x) return false;
    if ((kFeatures & kPastSeeThrough) != 0u) {
        const uint material = placement_of(parameters.scene, intersection_of(candidate)).material;
        if ((parameters.scene.optics.at[material].flags & kSeeThrough) != 0u) return false;
    }
    if (!kFilters || (!kCulling && !is_cut_out)) return true;
    const uvec4 details = QUEUE(details).at[ray_index];
    return stops_ray(parameters.scene, intersection_of(candidate), world_direction(),
                     kCulling && bounces_in(details.w) == 0u, details.y);
}

void take_ray_of(uint invocation) {
    ray_index = subgroupShuffle(ray_index, invocation);
    source_triangle = subgroupShuffle(source_triangle, invocation);
}

#define RAY_STOPS_AT counts_as_hit
#define RAY_TAKEN_FROM take_ray_of
#define RAY_STACK_SIZE kStackSize
#define RAY_HAS_TLAS ((kFeatures & kWithTlas) != 0u)
#include "accel/gpu/shared_walks.glsl"

RayWalk walk;

void start_ray() {
    const vec4 origin = QUEUE(origins).at[ray_index];
    const uvec4 direction = QUEUE(directions).at[ray_index];
    source_triangle = direction.w;
    start_walk(parameters.world.trees, origin.xyz, uintBitsToFloat(direction.xyz), kShadows ? 0 : origin.w,
               kShadows ? origin.w : kFarthest, walk);
}

// Dims a shadow ray by the pane that it hit, and starts it again from there.
void cross_pane() {
    uvec4 payload = parameters.shadows.payloads.at[ray_index];
    const vec3 kept = uintBitsToFloat(payload.xyz) *
                      shadow_transmittance(parameters.scene, intersection_of(walk.hit), world_direction());
    if (kept == vec3(0) || ++panes_crossed > kMaxPanes) return;
    parameters.shadows.payloads.at[ray_index] = uvec4(floatBitsToUint(kept), payload.w);
    const float beyond = just_past(walk.hit.distance);
    start_ray();
    walk.near = beyond;
}

void deliver() {
    if (!kShadows) {
        parameters.hits.at[ray_index] =
            uvec4(floatBitsToUint(vec3(walk.hit.distance, walk.hit.u, walk.hit.v)), walk.hit.triangle);
        parameters.hit_instances.at[ray_index] = walk.hit.instance;
    } else if (walk.hit.triangle == kNone) {
        const uvec4 payload = parameters.shadows.payloads.at[ray_index];
        parameters.gathered.at[payload.w] += vec4(uintBitsToFloat(payload.xyz), 0);
    } else if (kPanes) {
        cross_pane();
    }
    if (!walk.is_walking) ray_index = kNone;
}

// Gives a ray to each invocation that has none, or to `most` of them, and returns whether the queue holds more.
bool refill(uint queue_length, uint most) {
    const uvec4 idle = subgroupBallot(!walk.is_walking);
    const uint wanted = min(subgroupBallotBitCount(idle), most), rank = subgroupBallotExclusiveBitCount(idle);
    uint first = 0u;
    if (subgroupElect()) {
        first = kShadows ? atomicAdd(parameters.counts.at[parameters.step].shadows_taken, wanted)
                         : atomicAdd(parameters.counts.at[parameters.step].paths_taken, wanted);
    }
    first = subgroupBroadcastFirst(first);
    if (!walk.is_walking && rank < wanted && first + rank < queue_length) {
        ray_index = first + rank;
        panes_crossed = 0u;
        start_ray();
    }
    return first + wanted < queue_length;
}

void step_ray() {
    if (walk.is_walking) step_walk(parameters.world.trees, kTakesAnyHit, walk);
}

// Ends the rays that are under way. Sharing them out costs a software driver more than it saves.
void finish_rays() {
    const uint own_ray = ray_index;
    if (kRefillAt > 0u) {
        finish_walks_together(parameters.world.trees, kTakesAnyHit, walk);
    } else {
        while (subgroupAny(walk.is_walking)) step_ray();
    }
    ray_index = own_ray;
}

void main() {
    const StepCounts counts = parameters.counts.at[parameters.step];
    const uint queue_length = kShadows ? counts.shadows : counts.paths;
    const uint at_once = rays_per_subgroup(queue_length, parameters.resident_subgroups, kSubgroupSize);
    walk.is_walking = false;
    walk.hit = RayHit(0, 0, 0, kNone, kNone);
    while (refill(queue_length, at_once) && kRefillAt > 0u && at_once == kSubgroupSize) {
        do step_ray();
        while (subgroupBallotBitCount(subgroupBallot(!walk.is_walking)) < kRefillAt);
        if (!walk.is_walking && ray_index != kNone) deliver();
    }
    do {
        finish_rays();
        if (ray_index != kNone) deliver();
    } while (kShadows && kPanes && subgroupAny(walk.is_walking));
}
