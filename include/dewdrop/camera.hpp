#pragma once

#include <cstddef>

#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>

namespace dewdrop {

static_assert(
    sizeof(glm::vec3) == 12 && offsetof(glm::quat, x) == 0,
    "Dewdrop is built with glm's default layout of vectors and quaternions, which a GLM_FORCE_ macro changed");

/// A pinhole or parallel projection. It looks along its own -Z with +Y up, and sees without limit of distance.
struct Camera {
    glm::dvec3 position{0};  ///< Metres.
    glm::dquat rotation{1, 0, 0, 0};
    double fov = 45;          ///< Vertical, in degrees, between 0 and 180.
    double ortho_height = 0;  ///< Metres. Above 0, the projection is parallel and `fov` is unused.
    double near = 0;          ///< Nothing closer than this many metres is seen; 0 picks a distance to suit the scene.

    double eye_distance = 0.064;  ///< Stereo: metres between the eyes.
    double convergence = 8;       ///< Stereo: the distance in metres that appears at the screen.

    /// Turns the camera toward `target`, keeping it level. Looking straight down puts -Z at the top of the picture.
    /// Throws if the target is at its position.
    void look_at(const glm::dvec3& target, const glm::dvec3& up = {0, 1, 0});
};

}  // namespace dewdrop
