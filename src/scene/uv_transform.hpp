#pragma once

#include <cmath>

#include <glm/mat3x2.hpp>

namespace dewdrop {

/// A Texture's transform as KHR_texture_transform defines it: scale, then turn anticlockwise on the image, then move.
inline glm::mat3x2 uv_transform(const glm::vec2& offset, double radians, const glm::vec2& scale) {
    return {glm::vec2(std::cos(radians), -std::sin(radians)) * scale.x,
            glm::vec2(std::sin(radians), std::cos(radians)) * scale.y, offset};
}

}  // namespace dewdrop
