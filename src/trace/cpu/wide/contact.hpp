#pragma once

#include "trace/cpu/wide/generic.hpp"
#include "trace/transport/contact.h"

namespace dewdrop::trace::wide {

struct TrianglePoints {
    Vec3s position;
    Vec3s front;
    Floats clearance;
    Floats area;
};

struct Contacts {
    Vec3s origin;  ///< Of the rays that leave.
    Vec3s face_normal;
    Vec3s normal;
    Records<shading::Surface> surfaces;  ///< For all but their normals.
    Vec3s smooth_normal;
};

inline Records<Placement> placement_of(const SceneView& scene, const Records<Triangle>& merged) {
    return {scene.placements, merged[&Triangle::tag] & ~kFilteredBit};
}

inline Vec3s at_corner(Vec3View values, const Records<Triangle>& triangles, int corner) {
    return each_lane([&](uint32_t lane) -> const vec3& { return values.at[triangles.at(lane).vertices[corner]]; });
}

inline TrianglePoints triangle_point(const SceneView& scene, const Records<Triangle>& merged, Floats u, Floats v,
                                     Words placement_flags) {
    const Vec3s corner = at_corner(scene.positions, merged, 0);
    const Vec3s first_edge = at_corner(scene.positions, merged, 1) - corner;
    const Vec3s second_edge = at_corner(scene.positions, merged, 2) - corner;
    const Vec3s reach = abs(corner) + abs(first_edge) + abs(second_edge);
    Vec3s across = cross(first_edge, second_edge);
    const Floats scale = max(largest(abs(across)), 1e-37f);
    across = across * (1 / scale);
    const Floats scaled_length = max(length(across), 1);
    const Vec3s front = across * (((placement_flags & kMirrored) != 0 ? splat(-1) : splat(1)) / scaled_length);
    return {corner + (first_edge * u + second_edge * v), front,
            kErrorAcrossPlane * dot(abs(front), reach) + kErrorAlongPlane * largest(reach),
            0.5f * scale * scaled_length};
}

inline Vec3s turned_toward(const Vec3s& normal, const Vec3s& direction) {
    return normal * (dot(normal, direction) < 0 ? splat(-1) : splat(1));
}

/// For hits in the merged shape whose materials are the same all over.
inline Contacts contact_at(const SceneView& scene, const Records<Intersection>& hits, const Vec3s& to_viewer) {
    const Records<Triangle> triangles(scene.triangles, hits[&Intersection::triangle]);
    const Records<Placement> placements = placement_of(scene, triangles);
    const Floats u = hits[&Intersection::u];
    const Floats v = hits[&Intersection::v];
    const TrianglePoints point = triangle_point(scene, triangles, u, v, placements[&Placement::flags]);
    const Vec3s face_normal = turned_toward(point.front, to_viewer);

    // A mesh with no normals has zeros for them.
    const Vec3s first = at_corner(scene.normals, triangles, 0);
    const Vec3s blend = first + (at_corner(scene.normals, triangles, 1) - first) * u +
                        (at_corner(scene.normals, triangles, 2) - first) * v;
    const Vec3s normal = turned_toward(direction_or(blend, point.front), face_normal);
    return {point.position + face_normal * point.clearance, face_normal, normal,
            Records<shading::Surface>([&](uint32_t lane) -> const auto& {
                return scene.materials->untextured(placements.at(lane).material);
            }),
            normal};
}

}  // namespace dewdrop::trace::wide
