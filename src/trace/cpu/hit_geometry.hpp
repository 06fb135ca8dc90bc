// The triangle that a ray hit, from the arrays of a SceneView.
#pragma once

#include "trace/transport/triangle_point.h"

SHARED_BEGIN(dewdrop::trace)

SHARED_FUNCTION uint placement_index(IN(SceneView) scene, IN(Intersection) hit) {
    return hit.instance != kNone ? hit.instance : scene.triangles.at[hit.triangle].tag & ~kFilteredBit;
}

SHARED_FUNCTION Placement placement_of(IN(SceneView) scene, IN(Intersection) hit) {
    return scene.placements.at[placement_index(scene, hit)];
}

#define BLEND_VERTICES(a, b, c) ((a) + ((b) - (a)) * hit.u + ((c) - (a)) * hit.v)

SHARED_FUNCTION TrianglePoint triangle_point(IN(SceneView) scene, IN(Intersection) hit, uint placement_flags) {
    uvec3 vertices = scene.triangles.at[hit.triangle].vertices;
    vec3 corner = scene.positions.at[vertices.x];
    vec3 first_edge = scene.positions.at[vertices.y] - corner;
    vec3 second_edge = scene.positions.at[vertices.z] - corner;
    vec3 reach = abs(corner) + abs(first_edge) + abs(second_edge);
    if (hit.instance != kNone) {
        mat4x3 to_world = scene.instances.at[hit.instance].to_world;
        corner = to_world * vec4(corner, 1.0f);
        first_edge = mat3(to_world) * first_edge;
        second_edge = mat3(to_world) * second_edge;
        reach = abs(to_world[0]) * reach.x + abs(to_world[1]) * reach.y + abs(to_world[2]) * reach.z + abs(to_world[3]);
        reach *= 2.0f;
    }
    return point_on_triangle(corner, first_edge, second_edge, reach, hit, placement_flags);
}

SHARED_FUNCTION VertexExtras extras_at(IN(SceneView) scene, IN(Intersection) hit, IN(Placement) placement) {
    VertexExtras result = {vec4(0.0f), vec4(1.0f), vec2(0.0f), vec2(0.0f)};
    if ((placement.flags & kHasExtras) == 0U) return result;
    uvec3 vertices = scene.triangles.at[hit.triangle].vertices + placement.extras_shift;
    VertexExtras a = scene.extras.at[vertices.x];
    VertexExtras b = scene.extras.at[vertices.y];
    VertexExtras c = scene.extras.at[vertices.z];
    result.tangent = BLEND_VERTICES(a.tangent, b.tangent, c.tangent);
    result.color = BLEND_VERTICES(a.color, b.color, c.color);
    result.uv0 = BLEND_VERTICES(a.uv0, b.uv0, c.uv0);
    result.uv1 = BLEND_VERTICES(a.uv1, b.uv1, c.uv1);
    return result;
}

SHARED_FUNCTION vec3 vertex_normal_at(IN(SceneView) scene, IN(Intersection) hit, vec3 fallback) {
    uvec3 vertices = scene.triangles.at[hit.triangle].vertices;
    vec3 normal =
        BLEND_VERTICES(scene.normals.at[vertices.x], scene.normals.at[vertices.y], scene.normals.at[vertices.z]);
    if (hit.instance != kNone) normal = normal * mat3(scene.instances.at[hit.instance].to_object);
    return direction_or(normal, fallback);
}

/// With the tangent turned into the world.
SHARED_FUNCTION VertexExtras world_extras_at(IN(SceneView) scene, IN(Intersection) hit, IN(Placement) placement) {
    VertexExtras extras = extras_at(scene, hit, placement);
    if (hit.instance != kNone && (placement.flags & kHasExtras) != 0U) {
        vec3 tangent = direction_or(mat3(scene.instances.at[hit.instance].to_world) * vec3(extras.tangent), vec3(0.0f));
        extras.tangent = vec4(tangent, (placement.flags & kMirrored) != 0U ? -extras.tangent.w : extras.tangent.w);
    }
    return extras;
}

// Shader materials need a Vulkan device.
inline void run_shader(const Intersection& /*hit*/, vec3 /*direction*/, Surface& /*surface*/) {}
inline float shaded_coverage(const Intersection& /*hit*/, vec3 /*direction*/, float base_coverage) {
    return base_coverage;
}

SHARED_END
