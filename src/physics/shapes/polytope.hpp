#pragma once

#include <array>
#include <cstdint>

#include "physics/fixed_list.hpp"
#include "physics/math.hpp"

namespace dewdrop::physics {

constexpr uint32_t kMaxHullCorners = 128;

/// A closed convex surface of triangles that grows one point at a time. It builds hulls, and is the polytope of EPA.
class Polytope {
public:
    struct Facet {
        std::array<uint8_t, 3> corners;  ///< Anticlockwise from outside.
        dvec3 normal;
        double offset;

        double height_of(const dvec3& point) const { return dot(normal, point) - offset; }
    };

    /// The points must not share a plane. They become corners 0 to 3.
    explicit Polytope(const std::array<dvec3, 4>& tetrahedron);

    /// Adds a corner in place of the facets that it lies more than `tolerance` above. Returns false, with nothing
    /// changed, if there are none, if there is no room, or if rounding would tear the surface.
    bool expand(const dvec3& point, double tolerance);

    const FixedList<dvec3, kMaxHullCorners>& corners() const { return corners_; }
    const FixedList<Facet, 2 * kMaxHullCorners>& facets() const { return facets_; }

private:
    void add_facet(uint8_t first, uint8_t second, uint8_t third);

    FixedList<dvec3, kMaxHullCorners> corners_;
    FixedList<Facet, 2 * kMaxHullCorners> facets_;
};

}  // namespace dewdrop::physics
