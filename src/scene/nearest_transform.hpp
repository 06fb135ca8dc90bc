#pragma once

#include <dewdrop/transform.hpp>

namespace dewdrop {

/// Without the matrix's shear. The Z axis keeps its direction, and any mirroring goes into the scale along X.
inline Transform nearest_transform(const glm::dmat4& matrix) {
    const glm::dmat3 axes(matrix);
    const glm::dvec3 scale(length(axes[0]) * (determinant(axes) < 0 ? -1 : 1), length(axes[1]), length(axes[2]));
    const glm::dvec3 across = cross(axes[1], axes[2]);
    if (length(across) == 0) return {.position = matrix[3], .scale = scale};
    const glm::dvec3 back = normalize(axes[2]), right = normalize(across);
    return {matrix[3], quat_cast(glm::dmat3(right, cross(back, right), back)), scale};
}

}  // namespace dewdrop
