#pragma once

#include <vector>

#include <dewdrop/eyes.hpp>

#include "render/lens.hpp"

namespace dewdrop::render {

/// The lenses that a frame is seen through, left before right. They keep the axes of `middle`, and their views are
/// sheared to meet at the camera's convergence, so nothing differs between them vertically.
std::vector<Lens> eye_lenses(const Lens& middle, const Camera& camera, Stereo stereo);

/// Where each of `count` samples lies in a pixel, from its centre. No two share a row or a column.
std::vector<glm::dvec2> sample_offsets(uint32_t count);

}  // namespace dewdrop::render
