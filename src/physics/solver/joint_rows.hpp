#pragma once

#include "physics/joint.hpp"
#include "physics/solver/strain.hpp"
#include "physics/solver/twist.hpp"

namespace dewdrop::physics {

/// One joint as equations, through the substeps of one attempt at a step. They follow the bodies as those turn.
class JointRows {
public:
    struct Side {
        uint32_t row;  ///< Of the body's Twist.
        bool is_dynamic = false;
        bool turns_freely = false;
        vec3 mobility{0};
        // As the round begins.
        mat3 start_inverse_inertia{0};
        vec3 start_arm{0};  ///< To the anchor.
        quat frame;

        vec3 arm{0};
        /// Follows the turning body. A stale one would let the pull on a thin link spin it about its length.
        mat3 inverse_inertia{0};
        vec3 applied_spin{0};
    };

    /// One way in which the bodies may move. A unit impulse pushes b by `force` and a by its opposite. The impulse is
    /// to make the speed plus `softness` times itself equal `target`, as far as its bounds allow.
    struct Row {
        vec3 force;
        vec3 a_torque;
        vec3 b_torque;
        float position;  ///< In a locked row, the error.
        float target = 0;
        float softness = 0;
        float low = -kHuge;
        float high = kHuge;
        uint8_t slot = 0;  ///< Among the joint's `row_forces`.
    };

    Side a;
    Side b;

    /// `first` is null for the world. `whole_step` is in seconds.
    JointRows(const Joint& joint, const Body* first, const Body& second, uint32_t a_row, uint32_t b_row, float substep,
              float whole_step);

    static JointState state_of(const Joint& joint, const Body* first, const Body& second);

    /// Makes the rows of a substep. `travel` holds the sum of each body's velocities over those so far.
    void update(const Twist* travel);
    /// Brings the velocities into line with the impulses.
    void apply(Twist* velocities);
    /// Breaks it if it has borne too much.
    void end_substep(Twist* velocities);

    std::span<const Row> rows() const { return rows_; }
    uint32_t most_rows() const;
    float& impulse(const Row& row) { return impulses_[row.slot]; }
    float speed_of(const Row& row, const Twist* velocities) const;
    /// A row's speed from a unit of its own impulse.
    float response(const Row& row) const;
    /// How far the joint's pull would swing a body back in one substep, as a share of how far it is out of line. Near
    /// 1, it would overshoot.
    float whip(const Side& side) const;

    /// The row of one of its dynamic bodies.
    uint32_t dynamic_row() const { return b.is_dynamic ? b.row : a.row; }
    /// How far it yields under its load if it is solved apart from its neighbours, as a share of what is allowed.
    float give_when_soft() const;
    /// Whether its motor is asking for its whole speed, however low that is.
    bool is_driving() const { return is_driving_; }
    void store(Joint& joint) const;

private:
    void find_axes(const Twist* travel);
    void find_turning_axes(const quat& a_frame, const quat& b_frame);
    Row& add_row(const Row& row, uint32_t slot);
    void lock(const Row& row);
    void add_limit(FreeRow slot, const Row& row, const JointLimits& limits);
    void add_spring(FreeRow slot, const Row& row);
    void add_motor();
    float servo_speed(float max_force) const;
    float recovery_speed(float error) const;

    const Joint* joint_;
    vec3 gap_;  ///< From a's anchor to b's, as the round begins.
    float substep_;
    float whole_step_;
    float allowed_stretch_;  ///< Metres.

    std::array<float, kMaxLockedRows + free_row_count> impulses_;
    double angle_;
    std::optional<double> goal_;
    vec3 mean_force_;
    vec3 mean_torque_;
    vec3 applied_force_{0};
    vec3 applied_torque_{0};  ///< On b, about its centre of mass.
    bool is_broken_;
    bool is_driving_ = false;

    // These hold for one substep.
    FixedList<Row, 8> rows_;
    Row axis_;         ///< Along which the joint's position is measured.
    Row swing_;        ///< Of a ball joint, away from its axis.
    vec3 deflection_;  ///< Of a ball joint: its turn from the start, about the world's axes.
};

/// Seconds in which a joint's error falls to a third.
inline float joint_recovery_time(float substep) {
    return std::max(0.03f, 8 * substep);
}

}  // namespace dewdrop::physics
