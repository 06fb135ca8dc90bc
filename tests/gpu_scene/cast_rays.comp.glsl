// Calls trace_ray() beside the rasteriser's own code, as a pass of the real-time renderer would.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/geometry/hit.glsl"
// After that, which says what texture maps are in use.
#include "accel/gpu/shared_walks.glsl"
#include "cast_rays.h"
#include "gpu_scene/rays/hit_point.glsl"

layout(local_size_x = kCastGroupSize) in;
PARAMETERS(CastParameters);

RayHit trace_together(const CastRay ray, bool takes_any_hit) {
    RayWalk walk;
    start_walk(parameters.world.trees, ray.origin, ray.direction, 0, 1e30, walk);
    finish_walks_together(parameters.world.trees, takes_any_hit, walk);
    return walk.hit;
}

void main() {
    const CastRay ray = parameters.rays.at[gl_GlobalInvocationID.x];
    const RayHit hit = trace_ray(parameters.world.trees, ray.origin, ray.direction, 0, 1e30, false);
    const RayHit any_hit = trace_ray(parameters.world.trees, ray.origin, ray.direction, 0, 1e30, true);
    CastResult result = CastResult(-1, hit.triangle, 0u, uint(any_hit.triangle != kNoIndex), vec3(0), vec3(0), 0u);
    const bool is_same = trace_together(ray, false) == hit;
    const bool is_blocked = trace_together(ray, true).triangle != kNoIndex;
    result.is_same_when_shared = uint(is_same && uint(is_blocked) == result.is_blocked);
    if (hit.triangle != kNoIndex) {
        HitTriangle triangle = find_triangle(parameters.world, hit);
        result.distance = hit.distance;
        result.object_id = triangle.instance.object_id;
        result.position = world_corners(triangle) * triangle.weights;
        result.normal = direction_or(smooth_normal(triangle), vec3(0));
    }
    parameters.results.at[gl_GlobalInvocationID.x] = result;
}
