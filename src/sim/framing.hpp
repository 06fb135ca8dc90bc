#pragma once

#include <dewdrop/snapshot.hpp>

namespace dewdrop {

/// The side from which the subject shows best, as a unit vector from it to the camera: in front, a little to the right
/// and above, nearly face-on if it is flat, or straight in if it is a room with an open side.
glm::dvec3 best_view_direction(const DrawableList& subject, const Bounds& bounds);

/// Where a camera with this rotation and lens just holds the subject, with a small margin.
glm::dvec3 fitted_position(const DrawableList& subject, const Camera& camera, double aspect);

/// How far behind `target` a camera with this rotation and lens must stand to hold the subject.
double fitted_distance(const DrawableList& subject, const Camera& camera, double aspect, const glm::dvec3& target);

}  // namespace dewdrop
