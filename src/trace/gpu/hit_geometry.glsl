// The triangle that a ray hit, from the world that the wave's parameters name. It mirrors cpu/hit_geometry.hpp.
#ifndef DEWDROP_TRACE_GPU_HIT_GEOMETRY_GLSL
#define DEWDROP_TRACE_GPU_HIT_GEOMETRY_GLSL

#include "gpu_scene/rays/hit_point.glsl"
#include "trace/transport/triangle_point.h"

HitTriangle triangle_of(const Intersection hit) {
    return find_triangle(parameters.world, RayHit(hit.distance, hit.u, hit.v, hit.triangle, hit.instance));
}

// Here the scene has a placement for each batch, from which those of its copies follow.
Placement placement_of(SceneView scene, const Intersection hit) {
    HitTriangle triangle = triangle_of(hit);
    Placement placement = scene.placements.at[triangle.instance.batch];
    placement.flags |= triangle.instance.is_mirrored != 0u ? kMirrored : 0u;
    placement.object_id = triangle.instance.object_id;
    if (placement.first_emitter != kNone) placement.first_emitter += triangle.copy * triangle.batch.triangle_count;
    return placement;
}

TrianglePoint triangle_point(SceneView scene, const Intersection hit, uint placement_flags) {
    const mat3 corners = world_corners(triangle_of(hit));
    const vec3 first_edge = corners[1] - corners[0], second_edge = corners[2] - corners[0];
    const vec3 reach = abs(corners[0]) + abs(first_edge) + abs(second_edge);
    return point_on_triangle(corners[0], first_edge, second_edge, reach, hit, placement_flags);
}

VertexExtras extras_at(SceneView scene, const Intersection hit, const Placement placement) {
    const SurfacePoint point = surface_point(triangle_of(hit));
    return VertexExtras(point.tangent, point.color, point.uvs.xy, point.uvs.zw);
}

VertexExtras world_extras_at(SceneView scene, const Intersection hit, const Placement placement) {
    return extras_at(scene, hit, placement);
}

vec3 vertex_normal_at(SceneView scene, const Intersection hit, vec3 fallback) {
    return direction_or(smooth_normal(triangle_of(hit)), fallback);
}

#include "trace/gpu/shader_materials.glsl"

#endif
