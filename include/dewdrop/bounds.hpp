#pragma once

#include <limits>

#include <glm/common.hpp>
#include <glm/vec3.hpp>

namespace dewdrop {

/// An axis-aligned box, in metres. It starts empty, and has no center or size until it includes something.
struct Bounds {
    glm::dvec3 min{std::numeric_limits<double>::infinity()};
    glm::dvec3 max{-std::numeric_limits<double>::infinity()};

    bool empty() const { return min.x > max.x; }
    glm::dvec3 center() const { return (min + max) / 2.0; }
    glm::dvec3 size() const { return max - min; }

    void include(const glm::dvec3& point) { include(Bounds{point, point}); }
    void include(const Bounds& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
};

}  // namespace dewdrop
