#pragma once

#include <vector>

#include <dewdrop/eyes.hpp>

#include "shading/camera_model.hpp"

namespace dewdrop::render {

/// The eyes of a camera whose model is `middle`, left before right. They keep its axes, and a pinhole's are sheared to
/// meet at the camera's convergence, so nothing differs between them vertically.
std::vector<shading::precise::CameraModel> eye_models(const shading::precise::CameraModel& middle, const Camera& camera,
                                                      Stereo stereo);

/// Where each of `count` samples lies in a pixel, from its centre. No two share a row or a column.
std::vector<glm::dvec2> sample_offsets(uint32_t count);

}  // namespace dewdrop::render
