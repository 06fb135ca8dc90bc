#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

namespace dewdrop {

/// Scales, then rotates, then moves. Doubles keep millimetres exact far from the origin.
struct Transform {
    glm::dvec3 position{0};           ///< Metres.
    glm::dquat rotation{1, 0, 0, 0};  ///< Unit length. glm takes w first: make one with glm::angleAxis, in radians.
    glm::dvec3 scale{1};

    glm::dmat4 matrix() const {
        const glm::dmat3 axes = glm::mat3_cast(rotation);
        return {glm::dvec4(axes[0] * scale.x, 0), glm::dvec4(axes[1] * scale.y, 0), glm::dvec4(axes[2] * scale.z, 0),
                glm::dvec4(position, 1)};
    }
};

}  // namespace dewdrop
