#pragma once

#include <array>

#include <dewdrop/physics/joint.hpp>

#include "physics/body.hpp"

namespace dewdrop::physics {

constexpr uint32_t kMaxLockedRows = 6;

/// What may act along the axes that a joint leaves free. A ball joint has three springs.
enum FreeRow : uint8_t { spring_row, motor_row = 3, limit_row, cone_row, free_row_count };

/// Body b is the settings' `body`, and a is their `other`.
struct Joint {
    JointType type = JointType::ball;
    uint32_t a = kNoBody;
    uint32_t b = kNoBody;
    dvec3 a_anchor{0};  ///< From a's centre of mass in its frame, or in the world if there is no a.
    vec3 b_anchor{0};
    quat a_frame{1, 0, 0, 0};  ///< The joint's axes in each body's frame. Their X is the settings' axis.
    quat b_frame{1, 0, 0, 0};
    bool excludes_collision = false;

    std::optional<JointLimits> limits;  ///< Of its position.
    std::optional<float> cone;
    std::optional<JointMotor> motor;
    std::optional<JointSpring> spring;  ///< It has its `rest`.
    float usual_max_force = 0;          ///< For a motor that names none.
    float motor_inertia = 0;            ///< The least that a motor could have to stop, in kg or kg m^2.
    float break_force = kHuge;
    float break_torque = kHuge;

    // As the last step left it.
    std::array<float, kMaxLockedRows + free_row_count> row_forces{};
    double angle = 0;            ///< Of a hinge, with its whole turns.
    std::optional<double> goal;  ///< Where its motor's speed should have taken it by now.
    vec3 force{0};               ///< As in JointState. Within a step, the part of the mean that is known so far.
    vec3 torque{0};
    bool is_broken = false;
    uint32_t generation = 0;

    /// Throws if the settings are not valid. `a` may be null.
    static Joint from(const JointSettings& settings, const Body* a, const Body& b);
    /// Throws, with nothing changed, if it is not valid or the joint cannot have one.
    void set_motor(const std::optional<JointMotor>& new_motor);
};

/// The joints, and which of them each body has.
class Joints : public Slots<Joint> {
public:
    uint32_t add(const Joint& joint);
    void remove(uint32_t index);
    /// Only for a body that has had one.
    std::span<const uint32_t> of_body(uint32_t body) const { return of_body_[body]; }

private:
    std::vector<std::vector<uint32_t>> of_body_;
};

}  // namespace dewdrop::physics
