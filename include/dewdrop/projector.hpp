#pragma once

#include <memory>
#include <optional>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <dewdrop/camera.hpp>
#include <dewdrop/rays.hpp>

namespace dewdrop {

/// Goes between the world and a camera's picture, as every renderer does. Pixels are counted as in OpenCV: (0, 0) is
/// the centre of the top left one. Any number of threads may ask at once.
class Projector {
public:
    /// `size` is the picture's, in pixels. Throws if the camera is not valid, or if its distortion cannot be inverted
    /// within the picture.
    Projector(const Camera& camera, const glm::dvec2& size);

    /// Where a point appears, which may be outside the picture. Nothing if the lens does not take in its direction.
    std::optional<glm::dvec2> project(const glm::dvec3& point) const;

    /// The point that a value of the depth pass stands for. Nothing outside the lens's image circle.
    std::optional<glm::dvec3> unproject(const glm::dvec2& pixel, double depth) const;

    /// Its direction has unit length, or none outside the lens's image circle. `near` and `far` are the camera's.
    Ray ray(const glm::dvec2& pixel) const;

    /// Those of this picture, also for a camera that has only a fov. The focal lengths are pixels per metre for a
    /// parallel projection, and pixels per radian for a fisheye or a panorama.
    Intrinsics intrinsics() const;

private:
    struct Implementation;
    std::shared_ptr<const Implementation> implementation_;
};

}  // namespace dewdrop
