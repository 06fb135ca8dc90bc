#include "physics/solver/joint.hpp"

#include <numbers>

#include "core/fail.hpp"
#include "physics/checks.hpp"

namespace dewdrop::physics {

namespace {

constexpr float kJointRecoveryTime = 0.03f;  ///< Seconds in which an error falls to a third.
constexpr float kJointStiffness = 1;         ///< As a share of the most that one solve a substep could hold.
constexpr float kMaxJointRecovery = 4;       ///< m/s or rad/s.

}  // namespace

Joint Joint::from(const JointSettings& settings, const Body* a, const Body& b) {
    if (a == &b) fail("the joint has the same body at both ends; expected two, or one and the world");
    if (!b.is_dynamic() && !(a && a->is_dynamic())) fail("the joint has no dynamic body; expected at least one");
    const bool is_distance = settings.type == JointType::distance;
    const dvec3 a_anchor = is_distance ? settings.other_anchor : settings.anchor;
    check_vector("the joint's anchor", settings.anchor, kMaxPosition, "m");
    check_vector("the joint's other_anchor", a_anchor, kMaxPosition, "m");

    Joint joint{.type = settings.type, .limits = settings.limits, .excludes_collision = a && !settings.collide};
    quat frame(1, 0, 0, 0);
    if (settings.type == JointType::hinge) {
        check_range("the length of the hinge's axis", length(settings.axis), 1e-6, 1e6);
        const vec3 axis = normalize(settings.axis);
        const vec3 side = perpendicular(axis);
        frame = quat_cast(mat3(axis, side, cross(axis, side)));
        if (joint.limits) {
            check_range("the hinge's lower limit", joint.limits->min, -std::numbers::pi, std::numbers::pi, "rad");
            check_range("the hinge's upper limit", joint.limits->max, joint.limits->min, std::numbers::pi, "rad");
        }
    } else if (is_distance) {
        const auto start = static_cast<float>(distance(settings.anchor, a_anchor));
        const JointLimits limits = joint.limits.value_or(JointLimits{start, start});
        check_range("the joint's least distance", limits.min, 0, kMaxLength, "m");
        check_range("the joint's greatest distance", limits.max, std::max<double>(limits.min, kMinLength), kMaxLength,
                    "m");
        joint.limits = limits;
    } else if (joint.limits) {
        fail("the joint has limits, but only a hinge or a distance joint can have them");
    }
    joint.a_anchor = a ? (a_anchor - a->position) * glm::dmat3(a->axes) : a_anchor;
    joint.b_anchor = vec3(settings.anchor - b.position) * b.axes;
    joint.a_frame = a ? conjugate(a->rotation) * frame : frame;
    joint.b_frame = conjugate(b.rotation) * frame;
    return joint;
}

JointSolver::JointSolver(Joint& joint, const Bodies& bodies, uint32_t a_row, uint32_t b_row)
    : joint_(&joint), a_{.row = a_row, .frame = joint.a_frame} {
    const auto side_of = [](const Body& body, uint32_t row, const vec3& anchor, const quat& frame) {
        return Side{row, body.inverse_mass, body.inverse_inertia, body.axes * anchor, body.rotation * frame};
    };
    dvec3 a_point = joint.a_anchor;
    if (joint.a != kNoBody) {
        a_ = side_of(bodies[joint.a], a_row, joint.a_anchor, joint.a_frame);
        a_point = bodies[joint.a].position + dvec3(a_.arm);
    }
    b_ = side_of(bodies[joint.b], b_row, joint.b_anchor, joint.b_frame);
    gap_ = bodies[joint.b].position + dvec3(b_.arm) - a_point;
}

void JointSolver::find_rows(const Twist* travel, float substep) {
    rows_.clear();
    const quat a_turn = rotation_by(angular_of(travel[a_.row]) * substep);
    const quat b_turn = rotation_by(angular_of(travel[b_.row]) * substep);
    const auto follow = [](Side& side, const quat& turn) {
        const mat3 axes = mat3_cast(turn);
        side.inverse_inertia = axes * side.start_inverse_inertia * transpose(axes);
        return axes * side.arm;
    };
    const vec3 a_arm = follow(a_, a_turn);
    const vec3 b_arm = follow(b_, b_turn);
    const vec3 gap = gap_ + linear_of(travel[b_.row] - travel[a_.row]) * substep + (b_arm - b_.arm) - (a_arm - a_.arm);
    const auto hold_along = [&](const vec3& direction) {
        rows_.push_back({direction, -cross(a_arm, direction), cross(b_arm, direction), dot(gap, direction)});
    };
    const auto hold_about = [&](const vec3& axis, float error) { rows_.push_back({vec3(0), -axis, axis, error}); };

    if (joint_->type == JointType::distance) {
        hold_along(normalize_or(gap, {0, 1, 0}));
        return;
    }
    for (int axis = 0; axis < 3; ++axis) hold_along(mat3(1)[axis]);
    if (joint_->type == JointType::ball) return;

    const quat a_frame = a_turn * a_.frame;
    const quat b_frame = b_turn * b_.frame;
    const quat relative = conjugate(a_frame) * b_frame;
    const mat3 axes = mat3_cast(a_frame);
    if (joint_->type == JointType::fixed) {
        for (int axis = 0; axis < 3; ++axis) hold_about(axes[axis], small_turn(relative)[axis]);
        return;
    }
    const vec3 tilt = cross(axes[0], b_frame * vec3(1, 0, 0));
    hold_about(axes[1], dot(tilt, axes[1]));
    hold_about(axes[2], dot(tilt, axes[2]));
    if (joint_->limits) {
        // Measured from the middle of the range, so that the angle wraps as far from both limits as it can.
        const float middle = (joint_->limits->min + joint_->limits->max) / 2;
        const quat from_middle = rotation_by({-middle, 0, 0}) * relative;
        hold_about(axes[0], middle + 2 * std::atan2(small_turn(from_middle).x / 2, std::abs(from_middle.w)));
    }
}

// The solver repeats each substep's impulses in the next, so only what differs from those is applied.
void JointSolver::apply(Twist* velocities) {
    vec3 force(0), a_torque(0), b_torque(0);
    for (uint32_t index = 0; index < rows_.size(); ++index) {
        force += rows_[index].force * joint_->impulses[index];
        a_torque += rows_[index].a_torque * joint_->impulses[index];
        b_torque += rows_[index].b_torque * joint_->impulses[index];
    }
    const auto push = [&](Side& side, const vec3& more_force, const vec3& torque) {
        if (side.inverse_mass == 0) return;
        const vec3 spin = side.inverse_inertia * torque;
        velocities[side.row] =
            velocities[side.row] + make_twist(more_force * side.inverse_mass, spin - side.applied_spin);
        side.applied_spin = spin;
    };
    push(a_, applied_force_ - force, a_torque);
    push(b_, force - applied_force_, b_torque);
    applied_force_ = force;
}

float JointSolver::speed_of(const Row& row, const Twist* velocities) const {
    const Twist& a = velocities[a_.row];
    const Twist& b = velocities[b_.row];
    return dot(row.force, linear_of(b - a)) + dot(row.a_torque, angular_of(a)) + dot(row.b_torque, angular_of(b));
}

float JointSolver::response(const Row& first, const Row& second) const {
    return dot(first.force, second.force) * (a_.inverse_mass + b_.inverse_mass) +
           dot(first.a_torque, a_.inverse_inertia * second.a_torque) +
           dot(first.b_torque, b_.inverse_inertia * second.b_torque);
}

// Gaussian elimination. What is left in the last row is then the response of a limit with the rest held.
void JointSolver::factor_response() {
    const uint32_t count = rows_.size();
    for (uint32_t i = 0; i < count; ++i) {
        for (uint32_t j = i; j < count; ++j) factors_[i][j] = response(rows_[i], rows_[j]);
    }
    for (uint32_t pivot = 0; pivot < count; ++pivot) {
        float* const row = factors_[pivot];
        row[pivot] = row[pivot] > 0 ? 1 / row[pivot] : 0;
        for (uint32_t i = pivot + 1; i < count; ++i) {
            const float factor = row[i] * row[pivot];
            for (uint32_t j = i; j < count; ++j) factors_[i][j] -= factor * row[j];
            row[i] = factor;
        }
    }
}

void JointSolver::begin_substep(Twist* velocities, const Twist* travel, float substep) {
    find_rows(travel, substep);
    apply(velocities);
    factor_response();

    const float recovery_time = std::max(kJointRecoveryTime, 8 * substep);
    const auto recovery = [&](float error) {
        return std::clamp(error / recovery_time, -kMaxJointRecovery, kMaxJointRecovery);
    };
    kept_ = 1 - substep / (2 * kJointStiffness * recovery_time);
    for (uint32_t index = 0; index < rows_.size(); ++index) speeds_wanted_[index] = -recovery(rows_[index].error);
    if (!joint_->limits) return;

    const auto [min, max] = *joint_->limits;
    const auto approach = [&, is_rigid = min == max](float room) {
        return room > 0 && !is_rigid ? room / substep : recovery(room);
    };
    const float position = rows_.back().error;
    const bool is_rope = joint_->type == JointType::distance && min == 0;
    speed_limits_ = {is_rope ? -kMaxSpeed : -approach(position - min), approach(max - position)};
    speeds_wanted_[rows_.size() - 1] = 0;
}

void JointSolver::solve(Twist* velocities) {
    const uint32_t count = rows_.size();
    float change[kMaxJointRows];
    for (uint32_t i = 0; i < count; ++i) {
        change[i] = speeds_wanted_[i] - speed_of(rows_[i], velocities);
        for (uint32_t j = 0; j < i; ++j) change[i] -= factors_[j][i] * change[j];
    }
    for (uint32_t i = count; i-- > 0;) {
        const float mass = factors_[i][i];
        change[i] *= mass;
        for (uint32_t j = i + 1; j < count; ++j) change[i] -= factors_[i][j] * change[j];
        const float kept = joint_->impulses[i] * kept_;
        float total = kept + change[i];
        if (joint_->limits && i == count - 1) {
            total = std::max(total + speed_limits_.min * mass, 0.0f) + std::min(total + speed_limits_.max * mass, 0.0f);
            change[i] = total - kept;
        }
        joint_->impulses[i] = total;
    }
    apply(velocities);
}

}  // namespace dewdrop::physics
