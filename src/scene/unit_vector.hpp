#pragma once

#include <cmath>

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

namespace dewdrop {

/// `vector` at unit length, or `fallback` if it has no direction.
inline glm::vec3 unit_or(const glm::vec3& vector, const glm::vec3& fallback) {
    const glm::dvec3 wide(vector);  // Squares of very small and very large floats need the range.
    const double length = glm::length(wide);
    return std::isnormal(length) ? glm::vec3(wide / length) : fallback;
}

}  // namespace dewdrop
