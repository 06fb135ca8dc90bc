#include "scene/validate_snapshot.hpp"

#include <cmath>

#include "core/fail.hpp"

namespace dewdrop {

void validate(const Camera& camera) {
    const double sum = glm::length(camera.position) + glm::length(camera.rotation) + camera.ortho_height + camera.near;
    if (!std::isfinite(sum) || glm::length(camera.rotation) == 0)
        fail("the camera's pose must be finite, with a unit rotation");
    if (camera.ortho_height <= 0 && !(camera.fov > 0 && camera.fov < 180)) {
        fail("the camera's fov is {}; it must be between 0 and 180 degrees", camera.fov);
    }
}

void validate(const Light& light, size_t index) {
    const double sum = glm::dot(light.position, light.position) + glm::dot(light.color, glm::vec3(light.intensity)) +
                       light.range + light.inner_angle + light.outer_angle;
    if (!std::isfinite(sum)) fail("light {} has a value that is not finite", index);
    if (light.type != LightType::point && !std::isnormal(glm::dot(light.direction, light.direction))) {
        fail("light {} needs a direction of unit length", index);
    }
}

void validate(const Environment& environment) {
    const glm::vec3 backdrop = environment.backdrop.value_or(environment.color);
    if (!std::isfinite(glm::length(environment.color) + glm::length(backdrop) + environment.rotation)) {
        fail("the environment's colour, backdrop and rotation must be finite");
    }
}

}  // namespace dewdrop
