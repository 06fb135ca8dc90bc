#pragma once

#include <optional>

#include "physics/shapes/shape_data.hpp"

// Questions about two placed shapes, a and b. Only a may be a surface.
namespace dewdrop::physics {

struct Touch {
    float distance;  ///< Between the shapes, negative for an overlap; or, in a sweep, along the path.
    vec3 point;      ///< On a.
    vec3 normal;     ///< From a toward b.
};

/// Where the shapes are nearest or overlap most, if they are within `limit` metres, which may be negative.
std::optional<Touch> deepest_touch(const ShapeData& a, const Isometry& a_place, const ShapeData& b,
                                   const Isometry& b_place, float limit);

struct SweepPath {
    vec3 direction;  ///< Of unit length.
    float length;
    float clearance = 0;  ///< Metres at which the shapes count as touching.
};

/// Where b first touches a as it moves. What it touches already does not count if it is moving along or away from that.
std::optional<Touch> first_touch_along(const ShapeData& a, const Isometry& a_place, const ShapeData& b,
                                       const Isometry& b_place, const SweepPath& path);

}  // namespace dewdrop::physics
