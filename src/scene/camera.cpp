#include <dewdrop/camera.hpp>

#include "core/fail.hpp"

namespace dewdrop {

void Camera::look_at(const glm::dvec3& target, const glm::dvec3& up) {
    if (target == position) fail("the camera's target is at its position; move one of them");
    const glm::dvec3 back = glm::normalize(position - target);
    glm::dvec3 right = glm::cross(up, back);
    if (glm::length(right) < 1e-9) {
        const glm::dvec3 any_side = std::abs(back.x) < 0.9 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 0, 1);
        right = any_side - back * glm::dot(any_side, back);
    }
    right = glm::normalize(right);
    rotation = glm::quat_cast(glm::dmat3(right, glm::cross(back, right), back));
}

}  // namespace dewdrop
