// From a hit to the surface there.
#ifndef DEWDROP_TRACE_TRANSPORT_CONTACT_H
#define DEWDROP_TRACE_TRANSPORT_CONTACT_H

#include "trace/transport/sampling.h"
#include "trace/transport/scene_view.h"

SHARED_BEGIN(dewdrop::trace)

// How far rounding can move a point on a triangle, in shares of its coordinates.
const float kErrorAcrossPlane = 1.0f / 2097152.0f;
const float kErrorAlongPlane = kErrorAcrossPlane / 16.0f;

/// A point on a triangle, in the world.
struct TrianglePoint {
    vec3 position;
    float clearance;  ///< A ray that starts this far off the plane is beyond all rounding of the position.
    vec3 front;       ///< The unit normal of the front face.
    float area;
};

/// Where a ray meets a surface.
struct Contact {
    TrianglePoint point;
    vec3 face_normal;  ///< This and the surface's normal are on the side that the ray came from.
    bool is_front;
    Placement placement;
    Optics optics;
    Surface surface;
};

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
    // What each coordinate's rounding error is in proportion to.
    vec3 reach = abs(corner) + abs(first_edge) + abs(second_edge);
    if (hit.instance != kNone) {
        mat4x3 to_world = scene.instances.at[hit.instance].to_world;
        corner = to_world * vec4(corner, 1.0f);
        first_edge = mat3(to_world) * first_edge;
        second_edge = mat3(to_world) * second_edge;
        reach = abs(to_world[0]) * reach.x + abs(to_world[1]) * reach.y + abs(to_world[2]) * reach.z + abs(to_world[3]);
        reach *= 2.0f;
    }
    // The product is scaled before it is squared, which would overflow or vanish at extreme sizes.
    vec3 across = cross(first_edge, second_edge);
    float scale = max(largest(abs(across)), 1e-37f);
    across *= 1.0f / scale;
    float scaled_length = max(length(across), 1.0f);

    TrianglePoint point;
    point.position = corner + (first_edge * hit.u + second_edge * hit.v);
    point.front = across * (((placement_flags & kMirrored) != 0U ? -1.0f : 1.0f) / scaled_length);
    point.area = 0.5f * scale * scaled_length;
    point.clearance = kErrorAcrossPlane * dot(abs(point.front), reach) + kErrorAlongPlane * largest(reach);
    return point;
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

SHARED_FUNCTION Contact contact_at(IN(SceneView) scene, IN(Intersection) hit, vec3 ray_direction) {
    Contact contact;
    contact.placement = placement_of(scene, hit);
    contact.optics = scene.optics.at[contact.placement.material];
    contact.point = triangle_point(scene, hit, contact.placement.flags);
    vec3 normal = contact.point.front;
    if ((contact.placement.flags & kHasNormals) != 0U) normal = vertex_normal_at(scene, hit, normal);
    VertexExtras extras = extras_at(scene, hit, contact.placement);
    if (hit.instance != kNone && (contact.placement.flags & kHasExtras) != 0U) {
        vec3 tangent = direction_or(mat3(scene.instances.at[hit.instance].to_world) * vec3(extras.tangent), vec3(0.0f));
        extras.tangent =
            vec4(tangent, (contact.placement.flags & kMirrored) != 0U ? -extras.tangent.w : extras.tangent.w);
    }
    contact.surface = surface_at(scene.materials, contact.placement.material, extras, normal);

    contact.is_front = dot(contact.point.front, ray_direction) < 0.0f;
    contact.face_normal = contact.point.front * (contact.is_front ? 1.0f : -1.0f);
    contact.surface.normal *= dot(contact.surface.normal, contact.face_normal) < 0.0f ? -1.0f : 1.0f;
    return contact;
}

/// Where a ray that leaves in `direction` starts.
SHARED_FUNCTION vec3 leaving_point(IN(TrianglePoint) point, vec3 direction) {
    return point.position + point.front * (dot(point.front, direction) < 0.0f ? -point.clearance : point.clearance);
}

/// Whether a ray stops at a hit. Partial coverage is decided by chance, in the same way each time for one `key`.
SHARED_FUNCTION bool stops_ray(IN(SceneView) scene, IN(Intersection) hit, vec3 direction, bool from_camera, uint key) {
    Placement placement = placement_of(scene, hit);
    uint flags = scene.optics.at[placement.material].flags;
    if (from_camera && (flags & kDoubleSided) == 0U &&
        dot(triangle_point(scene, hit, placement.flags).front, direction) >= 0.0f) {
        return false;
    }
    if ((flags & kCutOut) == 0U) return true;
    float coverage = coverage_at(scene.materials, placement.material, extras_at(scene, hit, placement));
    return unit_float(hash_pair(hash_pair(key, hit.triangle), hit.instance)) < coverage;
}

SHARED_END

#endif
