#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <dewdrop/physics/shape.hpp>

#include "physics/shapes/convex.hpp"
#include "physics/shapes/surface.hpp"

namespace dewdrop::physics {

/// What is behind a Shape: convex parts or a surface. Everything is placed relative to the centre of mass.
struct ShapeData {
    std::vector<Convex> parts;
    std::vector<float> part_radii;                   ///< Of the sphere about each part's origin that holds it.
    std::vector<std::shared_ptr<const Hull>> hulls;  ///< Keeps alive what `parts` point to.
    std::optional<Surface> surface;

    vec3 center{0};  ///< The centre of mass, from the origin that the user knows.
    Moments moments;
    PrincipalAxes principal;  ///< For 1 kg.

    Aabb bounds;
    float outer_radius = 0;
    float spin_radius = 0;  ///< Turning by one radian moves the outline at most this far; 0 for a sphere.
    vec3 inner_center{0};   ///< With `inner_radius`, a sphere that is wholly inside.
    float inner_radius = 0;
    bool has_round_part = false;

    static const ShapeData& of(const Shape& shape) { return *shape.data_; }

    /// Shortens the ray to where it enters the shape, if it does.
    bool cast(RayProbe& ray) const;
};

}  // namespace dewdrop::physics
