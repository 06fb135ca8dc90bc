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
    slider,    ///< They move along one axis and do not turn.
};

struct JointLimits {
    float min = 0;
    float max = 0;
};

// A joint's position is the angle of a hinge or the twist of a ball joint in radians, or the travel of a slider in
// metres, all counted from the start; or the length of a distance joint. Forces along an angle are torques, in N m.

/// Drives a hinge, slider or distance joint.
struct JointMotor {
    float speed = 0;                ///< Per second; 0 is a brake. With a `position`, the top speed, or 0 for any.
    std::optional<float> position;  ///< To go to and hold. A hinge's may be several turns away.
    /// If absent, 10,000 N for each kilogram of the heavier body; for a hinge, at that body's radius.
    std::optional<float> max_force;
};

/// Pulls a hinge, slider or distance joint toward a position, or a ball joint toward the way that it starts.
struct JointSpring {
    float stiffness = 0;        ///< Force for each unit of position.
    float damping = 0;          ///< Force for each unit of speed.
    std::optional<float> rest;  ///< If absent, the starting position.
};

/// Points and axes are in world space, with the bodies where they are when the joint is added.
struct JointSettings {
    JointType type = JointType::ball;
    BodyId body;
    BodyId other;  ///< Null joins `body` to the world. One of the two must be dynamic.

    glm::dvec3 anchor{0};        ///< The shared point; for a distance joint, the point of `body`.
    glm::dvec3 other_anchor{0};  ///< Distance: the point of `other`.
    glm::vec3 axis{0, 1, 0};     ///< Of a hinge or slider, or the middle of a ball joint's cone.

    /// Hinge: radians, within pi of 0, that `body` may turn about the axis. Slider: metres. Both are free if absent.
    /// Distance: metres, so that a minimum of 0 is a rope. If absent, the starting distance, or any with a motor or
    /// spring.
    std::optional<JointLimits> limits;
    bool collide = false;  ///< Whether the two bodies collide with each other.

    std::optional<float> cone;         ///< Ball: radians, up to pi, that `body` may swing away from the axis.
    std::optional<JointLimits> twist;  ///< Ball: radians, within pi of 0, that it may turn about the axis.
    std::optional<JointMotor> motor;
    std::optional<JointSpring> spring;
    /// The joint is removed when its mean load over a step passes either of these, in N and N m.
    std::optional<float> break_force;
    std::optional<float> break_torque;
};

using JointId = Handle<JointSettings>;

struct JointState {
    float position = 0;   ///< 0 for a fixed joint.
    float speed = 0;      ///< Per second.
    glm::vec3 force{0};   ///< Newtons on `body` along the world's axes: the mean over its last step awake.
    glm::vec3 torque{0};  ///< Newton metres, likewise, about the anchor.
};

}  // namespace dewdrop::physics
