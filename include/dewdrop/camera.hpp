#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>

namespace dewdrop {

static_assert(
    sizeof(glm::vec3) == 12 && offsetof(glm::quat, x) == 0,
    "Dewdrop is built with glm's default layout of vectors and quaternions, which a GLM_FORCE_ macro changed");

enum class Projection : uint8_t {
    perspective,  ///< A pinhole, or a parallel projection if the camera has an `ortho_height`.
    /// Equidistant: distance from the principal point is in proportion to the angle from the axis. Without intrinsics,
    /// the image is a circle as high as the picture, and `fov`, up to 360, is the angle across it.
    fisheye,
    equirectangular,  ///< A panorama of all directions, with the camera's axis in the middle.
};

/// A calibration, in pixels and as OpenCV has it: the centre of the top left pixel is (0, 0).
struct Intrinsics {
    double fx = 0;  ///< The focal lengths, above 0.
    double fy = 0;
    double cx = 0;  ///< The principal point.
    double cy = 0;
    /// The size of picture that it is for, from which it is scaled to fit any other. With 0, it is never scaled.
    uint32_t width = 0;
    uint32_t height = 0;

    bool operator==(const Intrinsics&) const = default;
};

/// OpenCV's lens distortion, in its order. A fisheye has only k1, k2, k3 and k4, which are those of cv::fisheye.
struct Distortion {
    double k1 = 0;
    double k2 = 0;
    double p1 = 0;
    double p2 = 0;
    double k3 = 0;
    double k4 = 0;
    double k5 = 0;
    double k6 = 0;

    bool operator==(const Distortion&) const = default;
};

/// A place and a lens. It looks along its own -Z with +Y up. See projector.hpp for where points appear.
struct Camera {
    glm::dvec3 position{0};  ///< Metres.
    glm::dquat rotation{1, 0, 0, 0};
    double fov = 45;          ///< Vertical, in degrees, between 0 and 180.
    double ortho_height = 0;  ///< Metres. Above 0, the projection is parallel and `fov` is unused.
    double near = 0;          ///< Nothing closer than this many metres is seen; 0 picks a distance to suit the scene.

    double eye_distance = 0.064;  ///< Stereo: metres between the eyes.
    double convergence = 8;       ///< Stereo: the distance in metres that appears at the screen.

    double far = 0;  ///< Nothing farther than this many metres is seen, though it still casts shadows; 0 is no limit.
    /// Above 0, the width over the height of the frame that `fov` or `ortho_height` is for. A narrower picture then
    /// sees more above and below, so that none of the frame is cropped.
    double aspect = 0;

    Projection projection = Projection::perspective;
    std::optional<Intrinsics> intrinsics;  ///< If set, `fov` and `aspect` are unused.
    Distortion distortion;

    /// Above 0, a perspective camera has depth of field: its aperture is its focal length over this, across.
    double f_number = 0;
    double focus_distance = 0;     ///< Metres ahead that are sharp. With an `f_number` it must be above 0.
    double sensor_height = 0.024;  ///< Metres. With the field of view it gives the focal length.

    bool operator==(const Camera&) const = default;

    /// Turns the camera toward `target`, keeping it level. Looking straight down puts -Z at the top of the picture.
    /// Throws if the target is at its position.
    void look_at(const glm::dvec3& target, const glm::dvec3& up = {0, 1, 0});
};

}  // namespace dewdrop
