#include "physics/solver/joint_solver.hpp"

#include <numeric>
#include <utility>

namespace dewdrop::physics {

namespace {

/// Enough that joints which repeat or contradict each other still have one answer.
constexpr float kLeastSoftness = 2e-5f;
constexpr uint64_t kAffordable = 4000;  ///< Multiplications for each joint.
constexpr float kAllowedWhip = 0.5f;

}  // namespace

void JointSolver::list_joints_of_bodies(uint32_t body_rows) {
    const auto for_each_end = [&](const auto& work) {
        for (uint32_t index = 0; index < joints.size(); ++index) {
            for (const JointRows::Side* side : {&joints[index].a, &joints[index].b}) {
                if (side->is_dynamic) work(side->row, index);
            }
        }
    };
    list_ends_.assign(body_rows, 0);
    for_each_end([&](uint32_t row, uint32_t) { ++list_ends_[row]; });
    std::partial_sum(list_ends_.begin(), list_ends_.end(), list_ends_.begin());
    joint_lists_.resize(list_ends_.back());
    cursors_ = list_ends_;
    for_each_end([&](uint32_t row, uint32_t index) { joint_lists_[--cursors_[row]] = index; });
}

// Each joint comes after those beyond it, so that in a tree no entries arise but those between neighbours.
void JointSolver::order_from(uint32_t root) {
    const auto next_at = [&](const JointRows::Side& side) {
        for (; side.is_dynamic && cursors_[side.row] < list_ends_[side.row]; ++cursors_[side.row]) {
            if (const uint32_t joint = joint_lists_[cursors_[side.row]]; !is_ordered_[joint]) return joint;
        }
        return kNoBody;
    };
    is_ordered_[root] = true;
    for (stack_.assign(1, root); !stack_.empty();) {
        JointRows& joint = joints[stack_.back()];
        uint32_t next = next_at(joint.b);
        if (next == kNoBody) next = next_at(joint.a);
        if (next == kNoBody) {
            members_.push_back({&joint, 0});
            stack_.pop_back();
        } else {
            is_ordered_[next] = true;
            stack_.push_back(next);
        }
    }
}

uint64_t JointSolver::link_members(std::span<JointMatrix::Member> members) {
    uint64_t cost = 0;
    for (uint32_t index = 0; index < members.size(); ++index) {
        auto& [joint, first_neighbor] = members[index];
        first_neighbor = index;
        for (const JointRows::Side* side : {&joint->a, &joint->b}) {
            if (!side->is_dynamic) continue;
            first_members_[side->row] = std::min(first_members_[side->row], index);
            first_neighbor = std::min(first_neighbor, first_members_[side->row]);
        }
        for (uint32_t other = first_neighbor; other <= index && cost <= kAffordable * members.size(); ++other) {
            const uint64_t overlap = other + 1 - std::max(first_neighbor, members[other].first_neighbor);
            const uint64_t rows = members[other].joint->most_rows();
            cost += joint->most_rows() * rows * rows * overlap;
        }
    }
    return cost;
}

void JointSolver::add_matrix(std::span<const JointMatrix::Member> members, float softness) {
    if (matrix_count_ == matrices_.size()) matrices_.emplace_back();
    matrices_[matrix_count_++].reset(members, softness);
}

void JointSolver::arrange(uint32_t body_rows, float substep) {
    matrix_count_ = 0;
    substep_ = substep;
    was_steadied_ = false;
    whole_.clear();
    apart_.clear();
    soft_.clear();
    if (joints.empty()) return;
    list_joints_of_bodies(body_rows);
    first_members_.assign(body_rows, kNoBody);
    whips_.assign(body_rows, 0);
    worst_whips_.assign(body_rows, 0);
    is_ordered_.assign(joints.size(), false);
    members_.clear();
    members_.reserve(joints.size());
    for (uint32_t root = 0; root < joints.size(); ++root) {
        if (is_ordered_[root]) continue;
        const size_t first = members_.size();
        order_from(root);
        const std::span<JointMatrix::Member> linked = std::span(members_).subspan(first);
        if (link_members(linked) <= kAffordable * linked.size()) {
            whole_.push_back(matrix_count_);
            add_matrix(linked, kLeastSoftness);
            continue;
        }
        // This is the stiffest spring that one solve a substep can hold.
        const float softness = substep / (2 * joint_recovery_time(substep));
        for (JointMatrix::Member& member : linked) {
            member.first_neighbor = 0;
            apart_.push_back(matrix_count_);
            soft_.push_back(member.joint);
            add_matrix({&member, 1}, softness);
        }
    }
}

// A light link under a great pull would swing to and fro faster than the substeps can follow. More substeps are the
// cure; until there are enough, it is made to turn as if it were heavier.
bool JointSolver::steady_light_links() {
    bool any = false;
    for (const JointRows& joint : joints) whips_[joint.a.row] = whips_[joint.b.row] = 0;
    for (const JointRows& joint : joints) {
        for (const JointRows::Side* side : {&joint.a, &joint.b}) whips_[side->row] += joint.whip(*side) / kAllowedWhip;
    }
    for (JointRows& joint : joints) {
        for (JointRows::Side* side : {&joint.a, &joint.b}) {
            const float whip = whips_[side->row];
            worst_whips_[side->row] = std::max(worst_whips_[side->row], whip);
            if (whip > 1) side->inverse_inertia /= whip;
            any = any || whip > 1;
        }
    }
    return any;
}

void JointSolver::begin_substep(Twist* velocities, const Twist* travel) {
    constexpr int kSweeps = 2;
    for (JointRows& joint : joints) joint.update(travel);
    const bool is_steadied = steady_light_links();
    const bool has_new_inertia = std::exchange(was_steadied_, is_steadied) || is_steadied;
    for (JointRows& joint : joints) joint.apply(velocities);
    for (JointMatrix& matrix : std::span(matrices_).first(matrix_count_)) {
        if (has_new_inertia) matrix.forget_factors();
        matrix.begin_substep(velocities, substep_);
    }
    for (const uint32_t matrix : whole_) matrices_[matrix].solve(velocities);
    // Sweeping there and back passes a pull along, whichever end it comes from.
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
        for (const uint32_t matrix : apart_) matrices_[matrix].solve(velocities);
        for (size_t index = apart_.size(); index-- > 0;) matrices_[apart_[index]].solve(velocities);
    }
}

// Rigid joints have the last word, so that what error remains is in the contacts, which are made to absorb it.
void JointSolver::end_substep(Twist* velocities) {
    for (const uint32_t matrix : whole_) matrices_[matrix].solve(velocities);
    for (JointRows& joint : joints) joint.end_substep(velocities);
}

void JointSolver::add_strains(std::span<Strain> strains) const {
    constexpr float kAllowedSink = 8;  // Times the allowed give.
    const auto add = [&](uint32_t row, float give, float peak) {
        strains[row - kFirstBodyRow].include({.sink = peak / kAllowedSink, .give = give});
    };
    for (const JointRows& joint : joints) {
        for (const JointRows::Side* side : {&joint.a, &joint.b}) {
            if (side->is_dynamic) add(side->row, whips_[side->row], worst_whips_[side->row]);
        }
    }
    for (const JointRows* joint : soft_) add(joint->dynamic_row(), joint->give_when_soft(), joint->give_when_soft());
}

}  // namespace dewdrop::physics
