#pragma once

#include <array>

#include <dewdrop/physics/joint.hpp>

#include "physics/body.hpp"
#include "physics/solver/twist.hpp"

namespace dewdrop::physics {

constexpr uint32_t kMaxJointRows = 6;

/// Body b is the settings' `body`, and a is their `other`.
struct Joint {
    JointType type = JointType::ball;
    uint32_t a = kNoBody;
    uint32_t b = kNoBody;
    dvec3 a_anchor{0};  ///< From a's centre of mass in its frame, or in the world if there is no a.
    vec3 b_anchor{0};
    quat a_frame{1, 0, 0, 0};  ///< The joint's axes in each body's frame. A hinge turns about their X.
    quat b_frame{1, 0, 0, 0};
    std::optional<JointLimits> limits;
    bool excludes_collision = false;

    std::array<float, kMaxJointRows> impulses{};  ///< In one substep.
    uint32_t generation = 0;

    /// Throws if the settings are not valid. `a` may be null.
    static Joint from(const JointSettings& settings, const Body* a, const Body& b);
};

using Joints = Slots<Joint>;

/// Holds one joint together through the substeps of one step. Its rows follow the bodies as they turn.
class JointSolver {
public:
    JointSolver(Joint& joint, const Bodies& bodies, uint32_t a_row, uint32_t b_row);

    /// `travel` holds the sum of each row's velocities over the substeps so far.
    void begin_substep(Twist* velocities, const Twist* travel, float substep);
    /// Corrects the velocities for this joint alone. It may be repeated within a substep.
    void solve(Twist* velocities);

private:
    struct Side {
        uint32_t row;
        float inverse_mass = 0;
        // As the step begins.
        mat3 start_inverse_inertia{0};
        vec3 arm{0};  ///< To the anchor.
        quat frame;

        /// Follows the turning body. A stale one would let the pull on a thin link spin it about its length.
        mat3 inverse_inertia{0};
        vec3 applied_spin{0};
    };

    /// One way in which the bodies may not move. A unit impulse pushes b by `force` and a by its opposite.
    struct Row {
        vec3 force;
        vec3 a_torque;
        vec3 b_torque;
        float error;  ///< With limits, that of the last row is the position that must stay within them.
    };

    void find_rows(const Twist* travel, float substep);
    void factor_response();
    void apply(Twist* velocities);
    float speed_of(const Row& row, const Twist* velocities) const;
    float response(const Row& first, const Row& second) const;

    Joint* joint_;
    Side a_;
    Side b_;
    vec3 gap_;  ///< From a's anchor to b's, as the step begins.
    vec3 applied_force_{0};

    // These hold for one substep.
    FixedList<Row, kMaxJointRows> rows_;
    /// The response as L D L^T: D's inverse on the diagonal, and L^T above it.
    float factors_[kMaxJointRows][kMaxJointRows];
    float speeds_wanted_[kMaxJointRows];
    JointLimits speed_limits_;  ///< Of the last row, if the joint has limits.
    float kept_ = 1;            ///< The share of its impulses that each solve starts from, which makes it a spring.
};

}  // namespace dewdrop::physics
