#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "physics/shapes/mass.hpp"

namespace dewdrop::physics {

/// A convex polyhedron with its centre of mass at the origin.
struct Hull {
    struct Face {
        vec3 normal;
        float offset;
        std::vector<uint8_t> corners;  ///< Anticlockwise from outside.
    };

    std::vector<vec3> corners;
    std::vector<Face> faces;
    std::vector<std::vector<uint16_t>> faces_at_corner;
    Moments moments;
    vec3 center{0};  ///< Where the origin lies among the points that the hull was made from.

    /// Throws if the points enclose no volume.
    static Hull around(std::span<const vec3> points);

    uint32_t farthest_corner(const vec3& direction) const {
        uint32_t farthest = 0;
        float most = -kHuge;
        for (uint32_t index = 0; index < corners.size(); ++index) {
            const float height = dot(corners[index], direction);
            farthest = height > most ? index : farthest;
            most = std::max(most, height);
        }
        return farthest;
    }
};

}  // namespace dewdrop::physics
