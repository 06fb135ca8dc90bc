#pragma once

#include "physics/math.hpp"

namespace dewdrop::physics {

/// The integrals of 1, x and x x^T over a solid. Those of several solids add up.
struct Moments {
    double volume = 0;
    dvec3 first{0};
    glm::dmat3 second{0};

    static Moments of_box(const dvec3& half_size);
    /// Along Y; a sphere if `half_length`, that of the straight part, is 0.
    static Moments of_capsule(double radius, double half_length);
    /// Along Y.
    static Moments of_cylinder(double radius, double half_length);
    /// With its fourth corner at the origin. Negative if the others turn clockwise as seen from outside.
    static Moments of_tetrahedron(const dvec3& a, const dvec3& b, const dvec3& c);

    Moments& operator+=(const Moments& other);
    Moments moved(const Isometry& place) const;
    dvec3 center() const { return first / volume; }
    /// About the centre, for 1 kg.
    glm::dmat3 unit_inertia() const;
};

struct PrincipalAxes {
    quat rotation{1, 0, 0, 0};  ///< From the principal axes to those of the tensor.
    vec3 moments{0};
};

PrincipalAxes principal_axes(const glm::dmat3& tensor);

}  // namespace dewdrop::physics
