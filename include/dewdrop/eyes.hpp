#pragma once

#include <cstdint>
#include <vector>

#include <glm/vec2.hpp>

#include <dewdrop/renderer.hpp>

namespace dewdrop {

enum class Eye : uint8_t { middle, left, right };

/// An eye in its part of a picture. Pixels count from that part's top left corner.
struct EyeView {
    Eye eye = Eye::middle;
    Camera camera;  ///< Moved to the eye. If it has intrinsics, they are the eye's.
    glm::uvec2 corner{0};
    glm::uvec2 size{0};
    double focal_length = 0;  ///< Pixels, vertically; per metre for a parallel projection. See also Projector.
    glm::dvec2 principal_point{0};
};

/// What a Renderer sees through: one view, or the left eye and then the right. Throws where it would for the size, or
/// for stereo with this camera.
std::vector<EyeView> eye_views(const Camera& camera, glm::uvec2 picture_size, Stereo stereo = Stereo::off);

/// The pixels that each eye has of a picture. Throws if it cannot be split evenly.
glm::uvec2 eye_size(glm::uvec2 picture_size, Stereo stereo);

}  // namespace dewdrop
