// Lets the idle invocations of a subgroup take branches of the others' rays, so that no kernel waits long for a ray
// that grazes a crowd. Hits are the same as if each ray went alone. Beside what trace_ray.glsl reads, it takes:
//   RAY_TAKEN_FROM(invocation)  shuffles whatever else RAY_STOPS_AT knows of a ray; the whole subgroup calls it
#ifndef DEWDROP_ACCEL_SHARED_WALKS_GLSL
#define DEWDROP_ACCEL_SHARED_WALKS_GLSL

#include "accel/gpu/trace_ray.glsl"

#ifndef RAY_TAKEN_FROM
#define RAY_TAKEN_FROM(invocation)
#endif

RayHit hit_in(const RayHit hit, uint invocation) {
    const vec3 place = subgroupShuffle(vec3(hit.distance, hit.u, hit.v), invocation);
    return RayHit(place.x, place.y, place.z, subgroupShuffle(hit.triangle, invocation),
                  subgroupShuffle(hit.instance, invocation));
}

// The invocation that is in a ballot after `rank` others.
uint invocation_at(uvec4 ballot, uint rank) {
    const uint before = subgroupBallotExclusiveBitCount(ballot);
    uint found = 0u;
    for (uint step = kSubgroupSize / 2u; step > 0u; step /= 2u)
        found += subgroupShuffle(before, found + step) <= rank ? step : 0u;
    return found;
}

// Each walk that has a branch waiting gives its oldest, which is the largest, to an idle one. Returns the invocation
// whose ray this one is now on.
uint share_branches(const RayTrees trees, inout RayWalk walk) {
    const bool is_idle = !walk.is_walking, has_spare = walk.is_walking && walk.stack_height > walk.stack_base;
    const uvec4 idle = subgroupBallot(is_idle), spare = subgroupBallot(has_spare);
    const uint pairs = min(subgroupBallotBitCount(idle), subgroupBallotBitCount(spare));
    if (pairs == 0u) return gl_SubgroupInvocationID;
    const uint rank = mix(subgroupBallotExclusiveBitCount(spare), subgroupBallotExclusiveBitCount(idle), is_idle);
    uvec2 branch = uvec2(0);
    bool is_in_tlas = false;
    if (has_spare && rank < pairs) {
        is_in_tlas = RAY_HAS_TLAS && (walk.instance == kInTlas || walk.stack_base < walk.instance_floor);
        branch = ray_stack[walk.stack_base++];
    }
    const bool takes = is_idle && rank < pairs;
    const uint giver = invocation_at(spare, rank), from = takes ? giver : gl_SubgroupInvocationID;

    walk.ray = TriangleRay(subgroupShuffle(walk.ray.origin, from), subgroupShuffle(walk.ray.shear_x, from),
                           subgroupShuffle(walk.ray.shear_y, from), subgroupShuffle(walk.ray.shear_z, from));
    walk.box_ray = BoxRay(subgroupShuffle(walk.box_ray.origin, from), subgroupShuffle(walk.box_ray.inverse, from),
                          subgroupShuffle(walk.box_ray.slack, from));
    walk.near = subgroupShuffle(walk.near, from);
    walk.tree = ConstUvec4s(packUint2x32(subgroupShuffle(unpackUint2x32(uint64_t(walk.tree)), from)));
    walk.instance = subgroupShuffle(walk.instance, from);
    branch = subgroupShuffle(branch, from);
    is_in_tlas = subgroupShuffle(is_in_tlas, from);
    if (takes) {
        walk.is_walking = true;
        walk.siblings = branch;
        walk.stack_height = walk.stack_base = walk.instance_floor = walk.triangles_left = 0u;
        if (is_in_tlas) enter_tlas(trees, walk);
    }
    return from;
}

// Tells the invocation `owner`, whose ray this walk is on, of its hit. `own_hit` is the best so far of one's own ray.
void report_hit(const RayHit hit, uint owner, inout RayHit own_hit) {
    bool is_news = is_nearer(hit, hit_in(own_hit, owner));
    while (subgroupAny(is_news)) {
        const uint teller = subgroupBallotFindLSB(subgroupBallot(is_news));
        const RayHit told = hit_in(hit, teller);
        if (subgroupShuffle(owner, teller) == gl_SubgroupInvocationID && is_nearer(told, own_hit)) own_hit = told;
        is_news = is_news && teller != gl_SubgroupInvocationID;
    }
}

// The whole subgroup calls this, and each invocation is left with the hit of the ray that it came with.
void finish_walks_together(const RayTrees trees, bool takes_any_hit, inout RayWalk walk) {
    uint owner = gl_SubgroupInvocationID;
    RayHit own_hit = walk.hit;
    while (subgroupAny(walk.is_walking)) {
        const uint from = share_branches(trees, walk);
        owner = subgroupShuffle(owner, from);
        RAY_TAKEN_FROM(from);
        walk.hit = hit_in(own_hit, owner);
        if (takes_any_hit && walk.hit.triangle != kNoIndex) walk.is_walking = false;
        if (walk.is_walking) step_walk(trees, takes_any_hit, walk);
        report_hit(walk.hit, owner, own_hit);
    }
    walk.hit = own_hit;
}

#endif
