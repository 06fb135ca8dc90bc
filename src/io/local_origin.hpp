#pragma once

#include <algorithm>

#include <dewdrop/bounds.hpp>

namespace dewdrop {

/// From this far out, neighbouring floats are about a two-thousandth of a unit apart.
constexpr double kFarCoordinate = 4096;

inline double largest_magnitude(const glm::dvec3& vector) {
    return std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)});
}

/// The point from which to measure geometry so that floats keep its shape: `usual`, unless the geometry is far from
/// there, as on a map. A node then holds the rest in doubles. Its coordinates are whole numbers that floats hold too.
inline glm::dvec3 local_origin(const Bounds& bounds, const glm::dvec3& usual = glm::dvec3(0)) {
    if (bounds.empty()) return usual;
    const double distance = largest_magnitude(bounds.center() - usual);
    const bool is_far = distance > std::max(kFarCoordinate, largest_magnitude(bounds.size()));
    return is_far ? glm::dvec3(glm::vec3(glm::round(bounds.center()))) : usual;
}

}  // namespace dewdrop
