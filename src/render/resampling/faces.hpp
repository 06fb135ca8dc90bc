#pragma once

#include <vector>

#include "shading/camera_model.hpp"

namespace dewdrop::render {

/// A pinhole view with square pixels that a camera's picture is read from.
struct Face {
    uint32_t side = 0;  ///< Of the cube; see face_toward().
    shading::precise::CameraModel pinhole;
    glm::uvec2 size{1};
};

/// Whether the rasteriser cannot draw through a camera as it is.
bool needs_resampling(const shading::precise::CameraModel& camera);

/// At least one. Together they hold all that a picture of `size` pixels shows, as sharply as it shows it, with a margin
/// for effects that read neighbouring pixels.
std::vector<Face> plan_faces(const shading::precise::CameraModel& camera, glm::uvec2 size);

}  // namespace dewdrop::render
