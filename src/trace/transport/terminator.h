// A coarse mesh stands for the smooth surface that its normals describe. Near the edge of its own shadow, its facets
// would hide light that the smooth surface receives, so shadow rays leave from that surface there (Hanika 2021).
#ifndef DEWDROP_TRACE_TRANSPORT_TERMINATOR_H
#define DEWDROP_TRACE_TRANSPORT_TERMINATOR_H

#include "trace/transport/contact.h"

SHARED_BEGIN(dewdrop::trace)

/// The cosine at the face below which a ray starts to be lifted. Other shadows stay exactly where they are.
const float kGrazingCosine = 0.1f;
/// Normals closer than this are the same but for rounding.
const float kFlatCosine = 0.99999f;

struct ShadowRay {
    vec3 origin;
    float distance;
    vec3 direction;
    vec3 radiance;    ///< What the path gathers if the way is clear. If it is zero there is no ray.
    bool is_to_lamp;  ///< To a light that no path can hit.
};

SHARED_FUNCTION bool grazes_facet(vec3 to_light, vec3 face_normal, vec3 smooth_normal) {
    return dot(to_light, face_normal) < kGrazingCosine && dot(to_light, smooth_normal) > 0.0f &&
           dot(face_normal, smooth_normal) < kFlatCosine;
}

/// For a ray that grazes its facet, and starts on the side of both normals.
SHARED_FUNCTION void lift_off_facet(IN(SceneView) scene, IN(Intersection) hit, vec3 face_normal, vec3 smooth_normal,
                                    INOUT(ShadowRay) shadow) {
    vec3 weights = vec3(1.0f - hit.u - hit.v, hit.u, hit.v);
    mat3 corners = mat3(0.0f);
    float bulge = 0.0f;
    for (int corner = 0; corner < 3; ++corner) {
        Intersection vertex = {0.0f, float(corner == 1), float(corner == 2), hit.triangle, hit.instance};
        corners[corner] = triangle_point(scene, vertex, 0U).position - shadow.origin;
        vec3 normal = vertex_normal_at(scene, vertex, smooth_normal);
        bulge += weights[corner] *
                 max(dot(corners[corner], normal) * (dot(normal, smooth_normal) < 0.0f ? -1.0f : 1.0f), 0.0f);
    }
    float rise = dot(shadow.direction, face_normal);
    vec3 lift = smooth_normal * (bulge * min(1.0f - rise / kGrazingCosine, 1.0f));
    shadow.origin += lift;
    if (shadow.distance > 0.0f && shadow.distance < kFarthest) {
        vec3 way = shadow.direction * shadow.distance - lift;
        shadow.distance = length(way);
        shadow.direction = direction_or(way, shadow.direction);
    }

    // Traversal passes over the ray's own triangle, which may still be in the way where the surface is hollow.
    vec3 turns = vec3(0.0f);
    for (int corner = 0; corner < 3; ++corner)
        turns[corner] = dot(cross(corners[corner] - lift, corners[(corner + 1) % 3] - lift), shadow.direction);
    if (rise <= 0.0f && (largest(turns) <= 0.0f || largest(-turns) <= 0.0f)) shadow.radiance = vec3(0.0f);
}

SHARED_END

#endif
