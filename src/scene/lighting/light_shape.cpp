#include "scene/lighting/light_shape.hpp"

#include <numbers>

#include "scene/unit_vector.hpp"

namespace dewdrop {

float panel_area(const Light& panel) {
    return panel.type == LightType::disc ? std::numbers::pi_v<float> * panel.radius * panel.radius
                                         : panel.size.x * panel.size.y;
}

std::array<glm::vec3, 2> panel_half_axes(const Light& panel) {
    constexpr float kLeastSine = 1e-3f;
    const glm::vec3 front = unit_or(panel.direction, {0, -1, 0});
    glm::vec3 across(0);
    for (const glm::vec3& up : {unit_or(panel.up, {0, 1, 0}), glm::vec3(0, 0, -1), glm::vec3(0, 1, 0)}) {
        if (glm::length(across) < kLeastSine) across = glm::cross(front, up);
    }
    across = glm::normalize(across);
    const glm::vec2 half = panel.type == LightType::disc ? glm::vec2(panel.radius) : panel.size / 2.0f;
    return {across * half.x, glm::cross(across, front) * half.y};
}

}  // namespace dewdrop
