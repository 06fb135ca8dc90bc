#pragma once

#include <optional>

#include "physics/shapes/convex.hpp"
#include "physics/shapes/surface.hpp"

namespace dewdrop::physics {

/// The direction along which two convex shapes, a and b, are farthest apart or overlap least.
struct Separation {
    vec3 normal;                ///< From a toward b.
    float distance;             ///< Negative for an overlap.
    std::optional<vec3> point;  ///< The point of b that is nearest to a or deepest in it. SAT gives none.
};

// Each of these may give up, and return nothing, once the shapes are known to be more than `limit` apart.

/// Picks the quickest method for the pair. Only `a` may be a triangle.
std::optional<Separation> find_separation(const Convex& a, const Convex& b, float limit);

/// Any pair: GJK, then EPA if the cores overlap.
std::optional<Separation> gjk_separation(const Convex& a, const Convex& b, float limit);

/// SAT is exact for an overlap, and a lower bound for a gap. Faces win over edges that are within `face_bias` metres.
std::optional<Separation> box_box_separation(const Convex& a, const Convex& b, float limit, float face_bias);
std::optional<Separation> triangle_box_separation(const Convex& a, const Convex& b, float limit, float face_bias);

/// The weights of a triangle's corners that give its point nearest to the origin.
template <typename Vector>
Vector nearest_weights(const Vector& a, const Vector& b, const Vector& c) {
    const Vector ab = b - a;
    const Vector ac = c - a;
    const auto a_along_ab = -dot(ab, a), a_along_ac = -dot(ac, a);
    if (a_along_ab <= 0 && a_along_ac <= 0) return {1, 0, 0};
    const auto b_along_ab = -dot(ab, b), b_along_ac = -dot(ac, b);
    if (b_along_ab >= 0 && b_along_ac <= b_along_ab) return {0, 1, 0};
    const auto c_along_ab = -dot(ab, c), c_along_ac = -dot(ac, c);
    if (c_along_ac >= 0 && c_along_ab <= c_along_ac) return {0, 0, 1};

    const Vector areas(b_along_ab * c_along_ac - c_along_ab * b_along_ac,
                       c_along_ab * a_along_ac - a_along_ab * c_along_ac,
                       a_along_ab * b_along_ac - b_along_ab * a_along_ac);
    Vector weights = areas;
    if (areas.z <= 0 && a_along_ab >= 0 && b_along_ab <= 0) {
        weights = {-b_along_ab, a_along_ab, 0};
    } else if (areas.y <= 0 && a_along_ac >= 0 && c_along_ac <= 0) {
        weights = {-c_along_ac, 0, a_along_ac};
    } else if (areas.x <= 0 && b_along_ac >= b_along_ab && c_along_ab >= c_along_ac) {
        weights = {0, c_along_ab - c_along_ac, b_along_ac - b_along_ab};
    }
    const auto total = weights.x + weights.y + weights.z;
    return total > 0 ? weights / total : Vector(1, 0, 0);
}

inline vec3 triangle_normal(const Triangle& corners) {
    return normalize_or(cross(corners[1] - corners[0], corners[2] - corners[0]), {0, 1, 0});
}

}  // namespace dewdrop::physics
