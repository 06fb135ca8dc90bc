#include "scene/validation/validate_snapshot.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"

namespace dewdrop {
namespace {

void validate_intrinsics(const Intrinsics& intrinsics) {
    const auto& [fx, fy, cx, cy, width, height] = intrinsics;
    if (!(fx > 0 && fy > 0)) fail("the camera's focal lengths are {} and {}; fx and fy must be above 0", fx, fy);
    if (!std::isfinite(fx + fy + cx + cy)) fail("the camera's intrinsics must be finite");
    if ((width == 0) != (height == 0))
        fail("the camera's intrinsics are for {}x{} pixels; give both the width and the height", width, height);
}

void validate_lens(const Camera& camera) {
    const bool is_parallel = camera.ortho_height > 0, is_fisheye = camera.projection == Projection::fisheye;
    if (camera.projection > Projection::equirectangular ||
        (is_parallel && camera.projection != Projection::perspective))
        fail("the camera's projection must be perspective, or with no ortho_height fisheye or equirectangular");
    if (is_parallel || camera.projection == Projection::equirectangular) {
        if (camera.intrinsics || camera.distortion != Distortion())
            fail("only a perspective or a fisheye camera can have intrinsics or distortion");
        return;
    }
    const auto& [k1, k2, p1, p2, k3, k4, k5, k6] = camera.distortion;
    if (!std::isfinite(k1 + k2 + p1 + p2 + k3 + k4 + k5 + k6)) fail("the camera's distortion must be finite");
    if (is_fisheye && (p1 != 0 || p2 != 0 || k5 != 0 || k6 != 0))
        fail("a fisheye's distortion has only k1, k2, k3 and k4; leave the others at 0");
    if (camera.intrinsics) return validate_intrinsics(*camera.intrinsics);
    if (!(camera.fov > 0 && (is_fisheye ? camera.fov <= 360 : camera.fov < 180)))
        fail("the camera's fov is {}; it must be between 0 and {} degrees", camera.fov, is_fisheye ? 360 : 180);
}

}  // namespace

void validate(const Camera& camera) {
    const double sum = glm::length(camera.position) + glm::length(camera.rotation) + camera.ortho_height + camera.near;
    if (!std::isfinite(sum) || glm::length(camera.rotation) == 0)
        fail("the camera's pose must be finite, with a unit rotation");
    if (!(camera.far == 0 || (camera.far > std::max(camera.near, 0.0) && std::isfinite(camera.far))))
        fail("the camera's far is {}; it must be beyond its near, or 0 for no limit", camera.far);
    if (!(camera.aspect >= 0 && std::isfinite(camera.aspect)))
        fail("the camera's aspect is {}; it must be above 0, or 0 for the picture's", camera.aspect);
    if (!(camera.f_number >= 0 && std::isfinite(camera.f_number)))
        fail("the camera's f_number is {}; it must be above 0, or 0 for no depth of field", camera.f_number);
    if (camera.f_number > 0 && !(camera.focus_distance > 0 && camera.sensor_height > 0 &&
                                 std::isfinite(camera.focus_distance + camera.sensor_height))) {
        fail("a camera with an f_number needs a focus_distance and a sensor_height above 0; they are {} and {}",
             camera.focus_distance, camera.sensor_height);
    }
    validate_lens(camera);
}

void validate(const Light& light, size_t index) {
    const double sum = glm::dot(light.position, light.position) + glm::dot(light.color, glm::vec3(light.intensity)) +
                       light.range + light.inner_angle + light.outer_angle + light.radius + light.angle + light.size.x +
                       light.size.y + glm::length(light.up);
    if (!std::isfinite(sum)) fail("light {} has a value that is not finite", index);
    if (light.type != LightType::point && !std::isnormal(glm::dot(light.direction, light.direction))) {
        fail("light {} needs a direction of unit length", index);
    }
    if (std::min({light.radius, light.angle, light.size.x, light.size.y}) < 0 || light.angle > 90)
        fail("light {} needs a radius and a size of 0 or more, and an angle from 0 to 90 degrees", index);
    if (light.type == LightType::disc && light.radius == 0) fail("light {} is a disc, so it needs a radius", index);
}

void validate(const Environment& environment) {
    const glm::vec3 backdrop = environment.backdrop.value_or(environment.color);
    if (!std::isfinite(glm::length(environment.color) + glm::length(backdrop) + environment.rotation)) {
        fail("the environment's colour, backdrop and rotation must be finite");
    }
    const SunDisc sun = environment.sun_disc.value_or(SunDisc());
    if (!std::isnormal(glm::length(sun.toward)) || !(sun.angle > 0 && sun.angle <= 180) ||
        !std::isfinite(sun.radiance.r + sun.radiance.g + sun.radiance.b))
        fail("the sun's disc needs a direction, an angle between 0 and 180 degrees, and a finite radiance");
}

}  // namespace dewdrop
