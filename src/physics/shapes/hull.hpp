#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "physics/shapes/mass.hpp"
#include "physics/shapes/polytope.hpp"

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

    Isometry box_place;  ///< With `box_half_size`, a box around it along its principal axes.
    vec3 box_half_size{0};

    /// Throws if the points enclose no volume.
    static Hull around(std::span<const vec3> points);

    uint32_t farthest_corner(const vec3& direction) const;
    /// How far a line goes from `point` before it has passed the first of the faces that look along it.
    float exit_distance(const vec3& point, const vec3& direction) const;

private:
    /// Four vectors, coordinate by coordinate.
    template <size_t Size>
    struct alignas(16) Quad {
        std::array<std::array<float, 4>, Size> rows;
    };

    void add_faces(const Polytope& polytope, float tolerance);
    void pack_corners();
    void pack_faces();
    void fit_box();

    std::vector<Quad<3>> corner_quads_;
    std::vector<Quad<4>> face_quads_;
};

}  // namespace dewdrop::physics
