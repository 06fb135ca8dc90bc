#pragma once

#include <cmath>
#include <numbers>

#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace dewdrop {

/// The unit direction seen at `uv` of an unrotated environment image, where (0, 0) is the top left corner.
inline glm::vec3 equirect_direction(const glm::vec2& uv) {
    const float azimuth = (uv.x - 0.5f) * 2 * std::numbers::pi_v<float>;
    const float polar = uv.y * std::numbers::pi_v<float>;
    return {std::sin(polar) * std::cos(azimuth), std::cos(polar), std::sin(polar) * std::sin(azimuth)};
}

inline glm::vec2 equirect_uv(const glm::vec3& direction) {
    return {0.5f + std::atan2(direction.z, direction.x) * std::numbers::inv_pi_v<float> / 2,
            std::acos(glm::clamp(direction.y, -1.0f, 1.0f)) * std::numbers::inv_pi_v<float>};
}

}  // namespace dewdrop
