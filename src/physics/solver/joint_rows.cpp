#include "physics/solver/joint_rows.hpp"

#include <numbers>

namespace dewdrop::physics {

JointRows::JointRows(const Joint& joint, const Body* first, const Body& second, uint32_t a_row, uint32_t b_row,
                     float substep, float whole_step)
    : a{.row = a_row, .frame = joint.a_frame},
      joint_(&joint),
      substep_(substep),
      whole_step_(whole_step),
      angle_(joint.angle),
      goal_(joint.goal),
      mean_force_(joint.force),
      mean_torque_(joint.torque),
      is_broken_(joint.is_broken) {
    constexpr float kAllowedStretch = 0.016f;  // As a share of the smaller body's radius.
    const auto side_of = [](const Body& body, uint32_t row, const vec3& anchor, const quat& frame) {
        return Side{row,
                    body.is_dynamic(),
                    !any(body.locked.rotation),
                    body.mobility,
                    body.inverse_inertia,
                    body.axes * anchor,
                    body.rotation * frame};
    };
    dvec3 a_point = joint.a_anchor;
    if (first) {
        a = side_of(*first, a_row, joint.a_anchor, joint.a_frame);
        a_point = first->position + dvec3(a.start_arm);
    }
    b = side_of(second, b_row, joint.b_anchor, joint.b_frame);
    gap_ = second.position + dvec3(b.start_arm) - a_point;
    allowed_stretch_ = kAllowedStretch * std::min(a.is_dynamic ? first->shape->outer_radius : kHuge,
                                                  b.is_dynamic ? second.shape->outer_radius : kHuge);
    for (size_t row = 0; row < impulses_.size(); ++row) impulses_[row] = joint.row_forces[row] * substep;
}

JointState JointRows::state_of(const Joint& joint, const Body* first, const Body& second) {
    JointState state{.force = joint.force, .torque = joint.torque};
    if (joint.type == JointType::fixed) return state;
    const Twist still[2] = {};
    const Twist velocities[2] = {first ? make_twist(first->velocity, first->angular_velocity) : Twist{},
                                 make_twist(second.velocity, second.angular_velocity)};
    Joint measured = joint;
    if (!measured.limits) measured.limits.emplace();  // A ball joint finds its twist only if that is limited.
    JointRows rows(measured, first, second, 0, 1, 1, 1);
    rows.find_axes(still);
    state.position = rows.axis_.position;
    state.speed = rows.speed_of(rows.axis_, velocities);
    return state;
}

void JointRows::find_axes(const Twist* travel) {
    const quat a_turn = rotation_by(angular_of(travel[a.row]) * substep_);
    const quat b_turn = rotation_by(angular_of(travel[b.row]) * substep_);
    const auto follow = [](Side& side, const quat& turn) {
        const mat3 axes = mat3_cast(turn);
        side.inverse_inertia =
            side.turns_freely ? axes * side.start_inverse_inertia * transpose(axes) : side.start_inverse_inertia;
        side.arm = axes * side.start_arm;
    };
    follow(a, a_turn);
    follow(b, b_turn);
    const vec3 gap =
        gap_ + linear_of(travel[b.row] - travel[a.row]) * substep_ + (b.arm - b.start_arm) - (a.arm - a.start_arm);
    const auto along = [&](const vec3& direction, const vec3& arm_of_a) {
        return Row{direction, -cross(arm_of_a, direction), cross(b.arm, direction), dot(gap, direction)};
    };

    if (joint_->type == JointType::distance) {
        axis_ = along(normalize_or(gap, {0, 1, 0}), a.arm);
        return;
    }
    const quat a_frame = a_turn * a.frame;
    if (joint_->type == JointType::slider) {
        // The rail turns with a, and is pushed where b now is on it.
        const mat3 axes = mat3_cast(a_frame);
        axis_ = along(axes[0], a.arm + gap);
        for (int axis = 1; axis < 3; ++axis) lock(along(axes[axis], a.arm + gap));
    } else {
        for (int axis = 0; axis < 3; ++axis) lock(along(mat3(1)[axis], a.arm));
    }
    if (joint_->type != JointType::ball || joint_->limits || joint_->cone || joint_->spring)
        find_turning_axes(a_frame, b_turn * b.frame);
}

void JointRows::find_turning_axes(const quat& a_frame, const quat& b_frame) {
    const auto about = [](const vec3& axis, float angle) { return Row{vec3(0), -axis, axis, angle}; };
    const quat relative = conjugate(a_frame) * b_frame;
    const vec3 chord = small_turn(relative);
    const mat3 axes = mat3_cast(a_frame);
    if (joint_->type == JointType::fixed || joint_->type == JointType::slider) {
        for (int axis = 0; axis < 3; ++axis) lock(about(axes[axis], chord[axis]));
        return;
    }
    const vec3 b_axis = b_frame * vec3(1, 0, 0);
    const vec3 tilt = cross(axes[0], b_axis);
    const float twist = 2 * std::atan2(chord.x / 2, std::abs(relative.w));
    angle_ += std::remainder(twist - angle_, 2 * std::numbers::pi);
    if (joint_->type == JointType::hinge) {
        for (int axis = 1; axis < 3; ++axis) lock(about(axes[axis], dot(tilt, axes[axis])));
        axis_ = about(axes[0], static_cast<float>(angle_));
        return;
    }
    // Twist has no meaning once the axis points straight back.
    constexpr float kNearlyBack = 0.05f;
    const float cosine = dot(axes[0], b_axis);
    axis_ = about((axes[0] + b_axis) / std::max(1 + cosine, kNearlyBack), static_cast<float>(angle_));
    swing_ = about(normalize_or(tilt, axes[1]), std::atan2(length(tilt), cosine));
    deflection_ = axes * normalize_or(chord, vec3(0)) * (2 * std::atan2(length(chord) / 2, std::abs(relative.w)));
}

uint32_t JointRows::most_rows() const {
    constexpr uint32_t kLocked[] = {3, 5, 0, 6, 5};
    const uint32_t springs = !joint_->spring ? 0 : joint_->type == JointType::ball ? 3 : 1;
    return kLocked[static_cast<size_t>(joint_->type)] + springs + joint_->motor.has_value() +
           joint_->limits.has_value() + joint_->cone.has_value();
}

float JointRows::recovery_speed(float error) const {
    constexpr float kFastest = 4;  // m/s or rad/s.
    return std::clamp(error / joint_recovery_time(substep_), -kFastest, kFastest);
}

JointRows::Row& JointRows::add_row(const Row& row, uint32_t slot) {
    rows_.push_back(row);
    rows_.back().slot = slot;
    return rows_.back();
}

void JointRows::lock(const Row& row) {
    add_row(row, rows_.size()).target = -recovery_speed(row.position);
}

// Only the nearer end of the range can be reached in a substep.
void JointRows::add_limit(FreeRow slot, const Row& row, const JointLimits& limits) {
    const bool is_rigid = limits.min == limits.max;
    const bool is_rope = joint_->type == JointType::distance && limits.min == 0;
    const bool is_upper = is_rope || 2 * row.position > limits.min + limits.max;
    const float room = is_upper ? limits.max - row.position : row.position - limits.min;
    const float approach = room > 0 && !is_rigid ? room / substep_ : recovery_speed(room);
    Row& limit = add_row(row, kMaxLockedRows + slot);
    limit.target = is_upper ? approach : -approach;
    if (!is_rigid) (is_upper ? limit.high : limit.low) = 0;
}

// A soft spring takes its force from where the substep starts, which loses no energy. One that would be unstable so
// takes it from where the substep ends.
void JointRows::add_spring(FreeRow slot, const Row& row) {
    constexpr float kNoDrag = 1e-6f;
    const JointSpring& spring = *joint_->spring;
    const float lookahead = std::min(spring.stiffness * substep_ * substep_ * response(row), 1.0f) * substep_;
    const float drag = (spring.stiffness * lookahead + spring.damping) * substep_;
    const float pull = spring.stiffness * substep_ * (*spring.rest - row.position);
    Row& added = add_row(row, kMaxLockedRows + slot);
    if (drag * response(row) < kNoDrag) {
        added.low = added.high = pull;
    } else {
        added.softness = 1 / drag;
        added.target = pull / drag;
    }
}

// No faster than it could stop from in the way that is left.
float JointRows::servo_speed(float max_force) const {
    constexpr float kBrakingShare = 0.5f;  // Of its force, so that some is left for a load.
    const JointMotor& motor = *joint_->motor;
    const auto way = static_cast<float>(*motor.position - *goal_);
    const float stoppable = std::sqrt(2 * kBrakingShare * max_force / joint_->motor_inertia * std::abs(way));
    const float top_speed = motor.speed > 0 ? motor.speed : kHuge;
    return std::copysign(std::min({std::abs(way) / joint_recovery_time(substep_), stoppable, top_speed}), way);
}

// It is held to a goal that moves at its speed, as a locked row is held to 0. Asked only for a speed, it would creep
// under a load. The goal waits while the motor is at the end of its strength.
void JointRows::add_motor() {
    const JointMotor& motor = *joint_->motor;
    Row& row = add_row(axis_, kMaxLockedRows + motor_row);
    const float max_force = motor.max_force.value_or(joint_->usual_max_force);
    row.high = max_force * substep_;
    row.low = -row.high;
    const double position = joint_->type == JointType::hinge ? angle_ : axis_.position;
    constexpr float kAllOut = 0.999f;
    const bool is_all_out = std::abs(impulse(row)) >= kAllOut * row.high;
    if (!goal_ || is_all_out) goal_ = position;

    float speed = motor.position ? servo_speed(max_force) : motor.speed;
    if (joint_->limits) {
        // It eases into a limit, and does not fight it.
        const float time = 4 * substep_;
        speed = std::clamp(speed, std::min(static_cast<float>(joint_->limits->min - *goal_) / time, 0.0f),
                           std::max(static_cast<float>(joint_->limits->max - *goal_) / time, 0.0f));
    }
    const auto lag = static_cast<float>(*goal_ - position);
    *goal_ += speed * substep_;
    row.target = speed + recovery_speed(lag);
    is_driving_ = max_force > 0 && speed != 0 && std::abs(speed) == std::abs(motor.speed);
}

void JointRows::update(const Twist* travel) {
    rows_.clear();
    if (is_broken_) return;
    find_axes(travel);
    if (joint_->spring && joint_->type == JointType::ball) {
        for (int axis = 0; axis < 3; ++axis) {
            const vec3 unit = mat3(1)[axis];
            add_spring(static_cast<FreeRow>(spring_row + axis), {vec3(0), -unit, unit, deflection_[axis]});
        }
    } else if (joint_->spring) {
        add_spring(spring_row, axis_);
    }
    if (joint_->motor) add_motor();
    if (joint_->limits) add_limit(limit_row, axis_, *joint_->limits);
    if (joint_->cone) add_limit(cone_row, swing_, {-std::numbers::pi_v<float>, *joint_->cone});
    for (const Row& row : rows_) impulse(row) = std::clamp(impulse(row), row.low, row.high);
}

// The solver repeats each substep's impulses in the next, so only what differs from those is applied.
void JointRows::apply(Twist* velocities) {
    vec3 force(0), a_torque(0), b_torque(0);
    for (const Row& row : rows_) {
        force += row.force * impulse(row);
        a_torque += row.a_torque * impulse(row);
        b_torque += row.b_torque * impulse(row);
    }
    const auto push = [&](Side& side, const vec3& more_force, const vec3& torque) {
        if (!side.is_dynamic) return;
        const vec3 spin = side.inverse_inertia * torque;
        velocities[side.row] = velocities[side.row] + make_twist(more_force * side.mobility, spin - side.applied_spin);
        side.applied_spin = spin;
    };
    push(a, applied_force_ - force, a_torque);
    push(b, force - applied_force_, b_torque);
    applied_force_ = force;
    applied_torque_ = b_torque;
}

float JointRows::speed_of(const Row& row, const Twist* velocities) const {
    const Twist& first = velocities[a.row];
    const Twist& second = velocities[b.row];
    return dot(row.force, linear_of(second - first)) + dot(row.a_torque, angular_of(first)) +
           dot(row.b_torque, angular_of(second));
}

float JointRows::response(const Row& row) const {
    return dot(row.force, row.force * (a.mobility + b.mobility)) + dot(row.a_torque, a.inverse_inertia * row.a_torque) +
           dot(row.b_torque, b.inverse_inertia * row.b_torque);
}

float JointRows::whip(const Side& side) const {
    vec3 force(0);
    for (const Row& row : rows_) force += row.force * impulses_[row.slot];
    const mat3& tensor = side.inverse_inertia;
    const vec3 along = normalize_or(side.arm, vec3(0));
    const float across = tensor[0][0] + tensor[1][1] + tensor[2][2] - dot(along, tensor * along);
    return std::sqrt(length_squared(force) * length_squared(side.arm)) * std::max(across, 0.0f) * substep_;
}

float JointRows::give_when_soft() const {
    constexpr float kAllowedBend = 0.05f;  // Radians.
    float most = 0;
    for (const Row& row : rows_) {
        const float allowed = row.force == vec3(0) ? kAllowedBend : allowed_stretch_;
        if (row.softness == 0 && row.low < row.high)
            most = std::max(most, std::abs(impulses_[row.slot]) * response(row) / allowed);
    }
    return most * substep_ / 2;
}

// The substep in which it breaks is taken back, so a blow that is far too hard passes through it.
void JointRows::end_substep(Twist* velocities) {
    if (is_broken_) return;
    mean_force_ += applied_force_ / whole_step_;
    mean_torque_ += (applied_torque_ - cross(b.arm, applied_force_)) / whole_step_;
    is_broken_ = length(mean_force_) > joint_->break_force || length(mean_torque_) > joint_->break_torque;
    if (!is_broken_) return;
    impulses_ = {};
    apply(velocities);
}

void JointRows::store(Joint& joint) const {
    for (size_t row = 0; row < impulses_.size(); ++row) joint.row_forces[row] = impulses_[row] / substep_;
    joint.angle = angle_;
    joint.goal = goal_;
    joint.force = mean_force_;
    joint.torque = mean_torque_;
    joint.is_broken = is_broken_;
}

}  // namespace dewdrop::physics
