#pragma once

#include <array>

#include "physics/shapes/hull.hpp"

namespace dewdrop::physics {

enum class ConvexKind : uint8_t { sphere, capsule, box, cylinder, hull, triangle };

/// A convex core (a point, segment, cylinder or polyhedron) and everything within `radius` of it.
struct Convex {
    ConvexKind kind = ConvexKind::sphere;
    float radius = 0;
    vec3 half_size{0};  ///< Of a box, of the box around a cylinder, or of a capsule's segment. Both lie along Y.
    Isometry place;
    const Hull* hull = nullptr;
    std::array<vec3, 3> corners{};  ///< Of a triangle, which ignores `place`.

    static Convex triangle(const std::array<vec3, 3>& corners) {
        return {.kind = ConvexKind::triangle, .place = {mat3(1), corners[0]}, .corners = corners};
    }

    static Convex point(const vec3& position) { return {.place = {mat3(1), position}}; }
    static Convex segment(const vec3& from, const vec3& to) {
        const vec3 along = normalize_or(to - from, {0, 1, 0});
        const vec3 side = perpendicular(along);
        return {.kind = ConvexKind::capsule,
                .half_size = {0, distance(from, to) / 2, 0},
                .place = {{side, along, cross(side, along)}, (from + to) / 2.0f}};
    }

    bool is_round() const { return kind <= ConvexKind::capsule; }
    vec3 half_segment() const { return place.axes[1] * half_size.y; }

    Convex moved(const Isometry& outer) const {
        Convex result = *this;
        result.place = outer * place;
        return result;
    }

    /// The point of the core that lies farthest along a direction.
    [[gnu::always_inline]] vec3 support(const vec3& direction) const {
        switch (kind) {
            case ConvexKind::sphere:
                return place.origin;
            case ConvexKind::capsule:
                return place.origin + place.axes[1] * std::copysign(half_size.y, dot(place.axes[1], direction));
            case ConvexKind::box: {
                const vec3 local = direction * place.axes;
                return place.apply({std::copysign(half_size.x, local.x), std::copysign(half_size.y, local.y),
                                    std::copysign(half_size.z, local.z)});
            }
            case ConvexKind::cylinder: {
                const vec3 local = direction * place.axes;
                const vec3 rim = normalize_or({local.x, 0, local.z}, vec3(0)) * half_size.x;
                return place.apply({rim.x, std::copysign(half_size.y, local.y), rim.z});
            }
            case ConvexKind::hull:
                return place.apply(hull->corners[hull->farthest_corner(direction * place.axes)]);
            case ConvexKind::triangle:
                break;
        }
        return corners[largest_axis(direction * mat3(corners[0], corners[1], corners[2]))];
    }

    /// How far the surface reaches along a unit direction.
    float extent(const vec3& direction) const { return dot(support(direction), direction) + radius; }

    /// A box that holds it and turns with it. Not for a triangle.
    Convex box_around() const {
        if (hull) return {.kind = ConvexKind::box, .half_size = hull->box_half_size, .place = place * hull->box_place};
        return {.kind = ConvexKind::box, .half_size = half_size + radius, .place = place};
    }

    /// Not for a triangle.
    Aabb bounds() const {
        if (kind != ConvexKind::hull) return Aabb::around(vec3(0), half_size).moved(place).grown(radius);
        Aabb box;
        for (int axis = 0; axis < 3; ++axis) {
            box.min[axis] = support(-mat3(1)[axis])[axis];
            box.max[axis] = support(mat3(1)[axis])[axis];
        }
        return box;
    }
};

}  // namespace dewdrop::physics
