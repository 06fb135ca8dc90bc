#version 460
#extension GL_GOOGLE_include_directive : require
// Traces a queue of rays. A subgroup stays until the queue is empty, and hands new rays to its idle invocations as
// soon as there are enough of them (Aila and Laine 2009).
#include "trace/gpu/intersect.glsl"
#include "trace/gpu/queues.glsl"

layout(local_size_x = kWaveGroupSize) in;

layout(constant_id = 1) const uint kFeatures = 0u;
layout(constant_id = 2) const uint kStackSize = 32u;
// How many idle invocations make a subgroup take more rays. With 0 it takes rays only once, for software drivers,
// which cut long loops off.
layout(constant_id = 3) const uint kRefillAt = 0u;

const bool kShadows = (kFeatures & kForShadows) != 0u;
const bool kInstances = (kFeatures & kWithInstances) != 0u;
const bool kCulling = (kFeatures & kWithCulling) != 0u;
const bool kFilters = (kFeatures & (kWithCutOuts | kWithCulling)) != 0u;
const bool kPanes = (kFeatures & kWithPanes) != 0u;

#define QUEUE(field) (kShadows ? parameters.shadows.field : parameters.paths.rays.field)

// The state of this invocation's ray.
uint ray_index = kNone;
bool is_walking = false;
ShapeRay ray;
float near;
uint source_triangle;
Intersection hit;
uint instance;
uint instance_floor;  // The height of the stack on entering the instance.
uint panes_crossed;

// Sibling nodes that are yet to be visited: the first sibling, then a byte of all siblings above a byte of those left.
uvec2 siblings;
uvec2 stack[kStackSize];
uint stack_height;

// The triangles of the last node, and those of them that are yet to be tested.
uint first_triangle;
uint all_triangles;
uint triangles_left;

vec3 world_direction() {
    return uintBitsToFloat(QUEUE(directions).at[ray_index].xyz);
}

void start_walk() {
    const vec4 origin = QUEUE(origins).at[ray_index];
    const uvec4 direction = QUEUE(directions).at[ray_index];
    ray = make_shape_ray(origin.xyz, uintBitsToFloat(direction.xyz));
    source_triangle = direction.w;
    near = kShadows ? 0 : origin.w;
    hit = no_intersection(kShadows ? origin.w : kFarthest);
    instance = kNone;
    siblings = uvec2(0, kInstances ? 0x0303 : 0x0101);
    stack_height = 0u;
    triangles_left = 0u;
    is_walking = true;
}

void enter_instance(const uvec4 rows[kNodeRows]) {
    const mat3x4 to_object = mat3x4(uintBitsToFloat(rows[2]), uintBitsToFloat(rows[3]), uintBitsToFloat(rows[4]));
    ray = make_shape_ray(vec4(ray.origin, 1) * to_object, vec4(world_direction(), 0) * to_object);
    instance = rows[0].x;
    instance_floor = stack_height;
    siblings = uvec2(rows[0].y, 0x0101);
}

void visit_node() {
    const uint child = nearest_child(siblings.y & 0xffu, ray);
    const uint first_row = (siblings.x + bitCount(siblings.y >> 8 & child - 1u)) * kNodeRows;
    uvec4 rows[kNodeRows];
    [[unroll]] for (uint row = 0u; row < kNodeRows; ++row) rows[row] = parameters.tree.nodes.at[first_row + row];
    siblings.y ^= child;
    if ((siblings.y & 0xffu) != 0u) stack[stack_height++] = siblings;
    if (kInstances && rows[1].x == kInstanceMark) {
        enter_instance(rows);
        return;
    }
    const uint met = intersect_node(rows, ray, near, hit.distance);
    siblings = uvec2(rows[1].y, rows[1].w >> kChildNodeShift << 8 | met >> kChildNodeShift);
    first_triangle = rows[1].z;
    all_triangles = rows[1].w;
    triangles_left = met & (1u << kChildNodeShift) - 1u;
}

bool counts_as_hit(const Intersection candidate, uint tagged) {
    if (candidate.triangle == source_triangle && (!kInstances || instance == QUEUE(details).at[ray_index].x))
        return false;
    if (!kFilters || (!kCulling && tagged < kFilteredBit)) return true;
    const uvec4 details = QUEUE(details).at[ray_index];
    return stops_ray(parameters.scene, candidate, world_direction(), kCulling && bounces_in(details.w) == 0u,
                     details.y);
}

void test_triangle() {
    const uint lowest = triangles_left & -triangles_left;
    const uint first_row = (first_triangle + bitCount(all_triangles & lowest - 1u)) * kTriangleRows;
    triangles_left ^= lowest;
    uvec4 rows[kTriangleRows];
    [[unroll]] for (uint row = 0u; row < kTriangleRows; ++row) rows[row] =
        parameters.tree.triangles.at[first_row + row];
    const vec3 found = intersect_triangle(rows, ray);
    if (!(found.x > near && found.x < hit.distance)) return;
    const Intersection candidate =
        Intersection(found.x, found.y, found.z, rows[0].w & ~kFilteredBit, kInstances ? instance : kNone);
    if (!counts_as_hit(candidate, rows[0].w)) return;
    hit = candidate;
    if (kShadows && !kPanes) is_walking = false;
}

void take_step() {
    if (triangles_left == 0u) visit_node();
    if (triangles_left != 0u) test_triangle();
    if (triangles_left != 0u || (siblings.y & 0xffu) != 0u) return;
    if (stack_height == 0u) {
        is_walking = false;
        return;
    }
    if (kInstances && instance != kNone && stack_height == instance_floor) {
        ray = make_shape_ray(QUEUE(origins).at[ray_index].xyz, world_direction());
        instance = kNone;
    }
    siblings = stack[--stack_height];
}

// Dims a shadow ray by the pane that it hit, and starts it again from there.
void cross_pane() {
    uvec4 payload = parameters.shadows.payloads.at[ray_index];
    const vec3 kept = uintBitsToFloat(payload.xyz) * shadow_transmittance(parameters.scene, hit, world_direction());
    if (kept == vec3(0) || ++panes_crossed > kMaxPanes) return;
    parameters.shadows.payloads.at[ray_index] = uvec4(floatBitsToUint(kept), payload.w);
    const float beyond = just_past(hit.distance);
    start_walk();
    near = beyond;
}

void deliver() {
    if (!kShadows) {
        parameters.hits.at[ray_index] = uvec4(floatBitsToUint(vec3(hit.distance, hit.u, hit.v)), hit.triangle);
        if (kInstances) parameters.hit_instances.at[ray_index] = hit.instance;
    } else if (hit.triangle == kNone) {
        const uvec4 payload = parameters.shadows.payloads.at[ray_index];
        parameters.gathered.at[payload.w] += vec4(uintBitsToFloat(payload.xyz), 0);
    } else if (kPanes) {
        cross_pane();
    }
    if (!is_walking) ray_index = kNone;
}

// Gives a ray to each invocation that has none, and returns whether the queue holds more.
bool refill(uint queue_length) {
    const uvec4 idle = subgroupBallot(!is_walking);
    const uint wanted = subgroupBallotBitCount(idle);
    uint first = 0u;
    if (subgroupElect()) {
        first = kShadows ? atomicAdd(parameters.counts.at[parameters.step].shadows_taken, wanted)
                         : atomicAdd(parameters.counts.at[parameters.step].paths_taken, wanted);
    }
    first = subgroupBroadcastFirst(first);
    const uint index = first + subgroupBallotExclusiveBitCount(idle);
    if (!is_walking && index < queue_length) {
        ray_index = index;
        panes_crossed = 0u;
        start_walk();
    }
    return kRefillAt > 0u && first + wanted < queue_length;
}

void main() {
    const StepCounts counts = parameters.counts.at[parameters.step];
    bool has_more = true;
    do {
        if (has_more) has_more = refill(kShadows ? counts.shadows : counts.paths);
        const uint pause_at = has_more ? kRefillAt : kSubgroupSize;
        do {
            if (is_walking) take_step();
        } while (subgroupBallotBitCount(subgroupBallot(!is_walking)) < pause_at);
        if (!is_walking && ray_index != kNone) deliver();
    } while (has_more || subgroupAny(is_walking));
}
