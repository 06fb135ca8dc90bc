#pragma once

#include <cstdint>
#include <optional>

#include <dewdrop/physics/body.hpp>

namespace dewdrop::physics {

enum class JointType : uint8_t {
    ball,      ///< The bodies share a point.
    hinge,     ///< They share a point and turn about one axis.
    distance,  ///< A point of one stays at a distance from a point of the other.
    fixed,     ///< They move as one.
};

struct JointLimits {
    float min = 0;
    float max = 0;
};

/// Points and axes are in world space, with the bodies where they are when the joint is added.
struct JointSettings {
    JointType type = JointType::ball;
    BodyId body;
    BodyId other;  ///< Null joins `body` to the world. One of the two must be dynamic.

    glm::dvec3 anchor{0};        ///< The shared point; for a distance joint, the point of `body`.
    glm::dvec3 other_anchor{0};  ///< Distance: the point of `other`.
    glm::vec3 axis{0, 1, 0};     ///< Hinge.

    /// Hinge: radians, within pi of 0, that `body` may turn about the axis; free if absent.
    /// Distance: metres, so that a minimum of 0 is a rope; the starting distance if absent.
    std::optional<JointLimits> limits;
    bool collide = false;  ///< Whether the two bodies collide with each other.
};

using JointId = Handle<JointSettings>;

}  // namespace dewdrop::physics
