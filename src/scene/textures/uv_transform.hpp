#pragma once

#include <cmath>

#include <glm/geometric.hpp>
#include <glm/mat3x2.hpp>

namespace dewdrop {

/// A Texture's transform as KHR_texture_transform defines it: scale, then turn anticlockwise on the image, then move.
inline glm::mat3x2 uv_transform(const glm::vec2& offset, double radians, const glm::vec2& scale) {
    return {glm::vec2(std::cos(radians), -std::sin(radians)) * scale.x,
            glm::vec2(std::sin(radians), std::cos(radians)) * scale.y, offset};
}

struct UvPlacement {
    glm::vec2 offset{0};
    float radians = 0;
    glm::vec2 scale{1};
};

/// Arguments for which uv_transform() gives this matrix, unless it has shear.
inline UvPlacement placement_of(const glm::mat3x2& matrix) {
    const float angle = std::atan2(-matrix[0].y, matrix[0].x);
    return {matrix[2], angle, {glm::length(matrix[0]), glm::dot(matrix[1], {std::sin(angle), std::cos(angle)})}};
}

}  // namespace dewdrop
