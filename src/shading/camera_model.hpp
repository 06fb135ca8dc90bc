// The one place where a Camera becomes a projection.
#pragma once

#include <limits>

#include <dewdrop/camera.hpp>

#include "shading/camera_model.h"

namespace dewdrop::shading {

/// Camera projection in doubles, for positions in the world.
namespace precise {

using Real1 = double;
using Real2 = glm::dvec2;
using Real3 = glm::dvec3;
using Real4 = glm::dvec4;
using Real3x3 = glm::dmat3;

constexpr Real1 kRealEpsilon = std::numeric_limits<Real1>::epsilon();

#include "shading/generic/camera_model.h"

}  // namespace precise

/// For a picture of `size` pixels. Throws if the camera is not valid, or its distortion cannot be inverted there.
precise::CameraModel model_of(const Camera& camera, const glm::dvec2& size);

/// Metres from the middle of a thin lens to its rim; 0 for a camera that has no depth of field.
double aperture_radius(const Camera& camera, const glm::dvec2& size);

/// The model in floats, with its position taken from `origin`.
CameraModel relative_to(const precise::CameraModel& camera, const glm::dvec3& origin);

/// The tangents of the widest angles across and down within which a perspective camera sees all, or 0 for a parallel
/// projection. `aspect` is the picture's width over its height.
glm::dvec2 slopes_in_view(const Camera& camera, double aspect);

}  // namespace dewdrop::shading
