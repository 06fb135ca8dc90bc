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
    std::vector<float> part_inner_radii;             ///< Of the sphere about each part's origin that it holds.
    std::vector<std::shared_ptr<const Hull>> hulls;  ///< Keeps alive what `parts` point to.
    std::optional<Surface> surface;

    vec3 center{0};  ///< The centre of mass, from the origin that the user knows.
    Moments moments;
    PrincipalAxes principal;  ///< For 1 kg.

    Aabb bounds;
    float outer_radius = 0;
    float spin_radius = 0;   ///< Turning by one radian moves the outline at most this far; 0 for a sphere.
    float inner_radius = 0;  ///< The largest of `part_inner_radii`.
    float least_inner_radius = 0;
    vec3 symmetry_axis{0};  ///< Turning about it leaves the outline as it is; 0 if there is none.
    bool has_round_part = false;

    static const ShapeData& of(const Shape& shape) { return *shape.data_; }

    /// A solid with another centre of mass, or with another inertia for 1 kg.
    Shape rebalanced(const std::optional<vec3>& new_center, const std::optional<PrincipalAxes>& new_principal) const;

    /// Shortens the ray to where it enters the shape, if it does.
    bool cast(RayProbe& ray) const;
};

}  // namespace dewdrop::physics
