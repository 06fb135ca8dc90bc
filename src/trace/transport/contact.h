// From a hit to the surface there.
#ifndef DEWDROP_TRACE_TRANSPORT_CONTACT_H
#define DEWDROP_TRACE_TRANSPORT_CONTACT_H

#include "trace/transport/sampling.h"

// The CPU reads a scene's own arrays, and the GPU those that it shares with the real-time renderer.
#ifdef __cplusplus
#include "trace/cpu/hit_geometry.hpp"
#else
#include "trace/gpu/hit_geometry.glsl"
#endif

SHARED_BEGIN(dewdrop::trace)

/// Where a ray meets a surface.
struct Contact {
    TrianglePoint point;
    vec3 face_normal;  ///< This and the surface's normal are on the side that the ray came from.
    bool is_front;
    Placement placement;
    Optics optics;
    Surface surface;
    vec3 smooth_normal;  ///< Without the normal map, on the ray's side.
    Intersection hit;
};

SHARED_FUNCTION Contact contact_at(IN(SceneView) scene, IN(Intersection) hit, vec3 ray_direction) {
    Contact contact;
    contact.placement = placement_of(scene, hit);
    contact.optics = scene.optics.at[contact.placement.material];
    contact.point = triangle_point(scene, hit, contact.placement.flags);
    vec3 normal = contact.point.front;
    if ((contact.placement.flags & kHasNormals) != 0U) normal = vertex_normal_at(scene, hit, normal);
    VertexExtras extras = world_extras_at(scene, hit, contact.placement);
    contact.surface = surface_at(scene.materials, contact.placement.material, extras, normal);
    run_shader(hit, ray_direction, contact.surface);
    if ((contact.optics.flags & kGlow) != 0U) {
        contact.surface.color = vec3(1.0f);
        contact.surface.transmission = 1.0f;
        contact.surface.roughness = 0.0f;
    }

    contact.is_front = dot(contact.point.front, ray_direction) < 0.0f;
    contact.face_normal = contact.point.front * (contact.is_front ? 1.0f : -1.0f);
    contact.surface.normal *= dot(contact.surface.normal, contact.face_normal) < 0.0f ? -1.0f : 1.0f;
    contact.smooth_normal = normal * (dot(normal, contact.face_normal) < 0.0f ? -1.0f : 1.0f);
    contact.hit = hit;
    return contact;
}

/// Where a ray that leaves in `direction` starts.
SHARED_FUNCTION vec3 leaving_point(IN(TrianglePoint) point, vec3 direction) {
    return point.position + point.front * (dot(point.front, direction) < 0.0f ? -point.clearance : point.clearance);
}

/// The bit of a coverage key that says that its ray is of a sharp path.
const uint kSharpKey = 1U;

/// Whether a ray stops at a hit. Partial coverage is decided by chance, in the same way each time for one `key`.
SHARED_FUNCTION bool stops_ray(IN(SceneView) scene, IN(Intersection) hit, vec3 direction, bool from_camera, uint key) {
    Placement placement = placement_of(scene, hit);
    uint flags = scene.optics.at[placement.material].flags;
    if (from_camera && (flags & kDoubleSided) == 0U &&
        dot(triangle_point(scene, hit, placement.flags).front, direction) >= 0.0f) {
        return false;
    }
    if ((flags & kCutOut) == 0U) return true;
    if ((flags & kParticle) != 0U && (key & kSharpKey) == 0U) return false;
    float coverage = coverage_at(scene.materials, placement.material, extras_at(scene, hit, placement));
    coverage = shaded_coverage(hit, direction, coverage);
    // Where an instanced mesh lies in the arrays depends on earlier frames, which the picture must not.
    uint triangle = hit.triangle - (hit.instance != kNone ? placement.first_triangle : 0U);
    return unit_float(hash_pair(hash_pair(key, triangle), hit.instance)) < coverage;
}

SHARED_END

#endif
