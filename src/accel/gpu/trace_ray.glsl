// Finds what a ray hits. Any compute shader may include this, and may first define:
//   RAY_STOPS_AT(hit, is_cut_out)  whether a ray stops at a triangle that it meets; by default it does
//   RAY_STACK_SIZE                 at least RayScene::depth(); a smaller stack is a little quicker
//   RAY_HAS_TLAS                   a constant that is false if RayTrees::tlas has no address
//   RAY_TLAS_NUMBER                which tree to walk, if RayTrees::tlas is a forest
//   RAY_MERGED_INSTANCE            what is added to the tagged instance of each triangle in RayTrees::merged
#ifndef DEWDROP_ACCEL_TRACE_RAY_GLSL
#define DEWDROP_ACCEL_TRACE_RAY_GLSL

#include "accel/gpu/intersect.glsl"

#ifndef RAY_STOPS_AT
#define RAY_STOPS_AT(hit, is_cut_out) true
#endif
#ifndef RAY_STACK_SIZE
#define RAY_STACK_SIZE 80
#endif
#ifndef RAY_HAS_TLAS
#define RAY_HAS_TLAS true
#endif
#ifndef RAY_TLAS_NUMBER
#define RAY_TLAS_NUMBER 0u
#endif
#ifndef RAY_MERGED_INSTANCE
#define RAY_MERGED_INSTANCE 0u
#endif

// How far rounding may move a ray in an instance's space, in shares of its origin's coordinates.
const float kRayRounding = exp2(-19.0);

// Values of RayWalk::instance.
const uint kInTlas = kNoIndex;
const uint kInMergedTree = kNoIndex - 1u;

// A ray on its way through the trees. Kernels that hand out rays as others end take it step by step.
struct RayWalk {
    bool is_walking;
    TriangleRay ray;
    float near;
    RayHit hit;

    ConstUvec4s tree;
    BoxRay box_ray;
    uint instance;        // Tagged.
    uint instance_floor;  // The height of the stack on entering it.
    // Sibling nodes that are yet to be visited: the row of the first, then a byte of all above a byte of those left.
    uvec2 siblings;
    uint stack_height;
    uint stack_base;  // What is below this has been given to other walks.

    // The triangles of the last node, and those of them that are yet to be tested.
    uint first_triangle;
    uint all_triangles;
    uint triangles_left;
};

const uvec2 kRootAlone = uvec2(0, 0x0101);
// Apart from the walk, which then stays in registers.
uvec2 ray_stack[RAY_STACK_SIZE];

void enter_tlas(const RayTrees trees, inout RayWalk walk) {
    walk.tree = trees.tlas;
    walk.instance = kInTlas;
    walk.box_ray =
        make_box_ray(walk.ray.origin, direction_of(walk.ray), vec3(kRayRounding * max_of(abs(walk.ray.origin))));
}

void start_walk(const RayTrees trees, vec3 origin, vec3 direction, float near, float far, inout RayWalk walk) {
    walk.is_walking = IS_SET(trees.merged) || IS_SET(trees.tlas);
    walk.ray = make_triangle_ray(origin, direction);
    walk.near = near;
    walk.hit = RayHit(far, 0, 0, kNoIndex, kNoIndex);
    walk.tree = trees.merged;
    walk.box_ray = make_box_ray(origin, direction, vec3(0));
    walk.instance = kInMergedTree;
    walk.siblings = kRootAlone;
    walk.stack_height = walk.stack_base = 0u;
    walk.triangles_left = 0u;
    if (RAY_HAS_TLAS && IS_SET(trees.tlas)) {
        const uvec2 root = uvec2(RAY_TLAS_NUMBER * kNodeRows, kRootAlone.y);
        if (IS_SET(trees.merged)) {
            ray_stack[walk.stack_height++] = root;
        } else {
            walk.siblings = root;
            enter_tlas(trees, walk);
        }
    }
    walk.instance_floor = walk.stack_height;
}

void enter_instance(const uvec4 rows[kNodeRows], inout RayWalk walk) {
    const mat3x4 map = mat3x4(uintBitsToFloat(rows[2]), uintBitsToFloat(rows[3]), uintBitsToFloat(rows[4]));
    const mat3 to_mesh = mat3(map);
    const float world_error = uintBitsToFloat(rows[0].w) + kRayRounding * max_of(abs(walk.ray.origin));
    const vec3 padding =
        vec3(world_error) * mat3(abs(to_mesh[0]), abs(to_mesh[1]), abs(to_mesh[2])) + uintBitsToFloat(rows[1].y);
    walk.box_ray = make_box_ray((walk.ray.origin - vec3(map[0].w, map[1].w, map[2].w)) * to_mesh,
                                direction_of(walk.ray) * to_mesh, padding);
    walk.tree = ConstUvec4s(packUint2x32(rows[0].yz));
    walk.instance = rows[0].x;
    walk.instance_floor = walk.stack_height;
    walk.siblings = kRootAlone;
}

void visit_node(const RayTrees trees, inout RayWalk walk) {
    const uint child = nearest_child(walk.siblings.y & 0xffu, walk.box_ray);
    const uint first_row = walk.siblings.x + bitCount(walk.siblings.y >> 8 & child - 1u) * kNodeRows;
    ConstUvec4s tree = RAY_HAS_TLAS ? walk.tree : trees.merged;
    uvec4 rows[kNodeRows];
    [[unroll]] for (uint row = 0u; row < kNodeRows; ++row) rows[row] = tree.at[first_row + row];
    walk.siblings.y ^= child;
    if ((walk.siblings.y & 0xffu) != 0u) ray_stack[walk.stack_height++] = walk.siblings;
    if (RAY_HAS_TLAS && rows[1].x == kInstanceMark) {
        enter_instance(rows, walk);
        return;
    }
    const uint met = intersect_node(rows, walk.box_ray, walk.near, walk.hit.distance);
    walk.siblings = uvec2(rows[1].y, rows[1].w >> kChildNodeShift << 8 | met >> kChildNodeShift);
    walk.first_triangle = rows[1].z;
    walk.all_triangles = rows[1].w;
    walk.triangles_left = met & (1u << kChildNodeShift) - 1u;
}

// Ties are settled by number, so the order in which triangles are met changes nothing.
bool is_nearer(const RayHit candidate, const RayHit hit) {
    if (candidate.distance != hit.distance) return candidate.distance < hit.distance;
    return hit.triangle != kNoIndex &&
           (candidate.instance != hit.instance ? candidate.instance < hit.instance : candidate.triangle < hit.triangle);
}

void test_triangle(const RayTrees trees, bool takes_any_hit, inout RayWalk walk) {
    const uint lowest = walk.triangles_left & -walk.triangles_left;
    const uint first_row = walk.first_triangle + bitCount(walk.all_triangles & lowest - 1u) * kTriangleRows;
    walk.triangles_left ^= lowest;
    ConstUvec4s tree = RAY_HAS_TLAS ? walk.tree : trees.merged;
    const uvec4 a = tree.at[first_row], b = tree.at[first_row + 1u], c = tree.at[first_row + 2u];
    mat3 corners = mat3(uintBitsToFloat(a.xyz), uintBitsToFloat(b.xyz), uintBitsToFloat(c.xyz));
    uint tagged = b.w + RAY_MERGED_INSTANCE;
    if (RAY_HAS_TLAS && walk.instance != kInMergedTree) {
        tagged = walk.instance;
        const vec4 to_world[3] = trees.instances.at[tagged & ~kCutOutTag].to_world;
        [[unroll]] for (int corner = 0; corner < 3; ++corner) corners[corner] =
            point_in_world(to_world, corners[corner]);
    }
    const vec3 found = intersect_triangle(corners, walk.ray);
    if (!(found.x > walk.near && found.x <= walk.hit.distance)) return;
    const RayHit candidate = RayHit(found.x, found.y, found.z, a.w, tagged & ~kCutOutTag);
    if (!is_nearer(candidate, walk.hit) || !(RAY_STOPS_AT(candidate, tagged >= kCutOutTag))) return;
    walk.hit = candidate;
    if (takes_any_hit) walk.is_walking = false;
}

// Visits at most one node and one triangle.
void step_walk(const RayTrees trees, bool takes_any_hit, inout RayWalk walk) {
    if (walk.triangles_left == 0u) visit_node(trees, walk);
    if (walk.triangles_left != 0u) test_triangle(trees, takes_any_hit, walk);
    if (walk.triangles_left != 0u || (walk.siblings.y & 0xffu) != 0u) return;
    if (walk.stack_height == walk.stack_base) {
        walk.is_walking = false;
        return;
    }
    if (RAY_HAS_TLAS && walk.instance != kInTlas && walk.stack_height == walk.instance_floor) enter_tlas(trees, walk);
    walk.siblings = ray_stack[--walk.stack_height];
}

// The nearest hit between `near` and `far`; or with `takes_any_hit`, as for a shadow, the first that is found. No ray
// passes between triangles that share an edge.
RayHit trace_ray(const RayTrees trees, vec3 origin, vec3 direction, float near, float far, bool takes_any_hit) {
    RayWalk walk;
    start_walk(trees, origin, direction, near, far, walk);
    while (walk.is_walking) step_walk(trees, takes_any_hit, walk);
    return walk.hit;
}

#endif
