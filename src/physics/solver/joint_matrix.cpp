#include "physics/solver/joint_matrix.hpp"

namespace dewdrop::physics {

namespace {

/// What a unit impulse of one row does to one of its bodies.
struct Kick {
    uint32_t body_row;
    dvec3 linear;
    dvec3 angular;

    Kick(const JointRows::Side& side, const vec3& force, const vec3& torque)
        : body_row(side.is_dynamic ? side.row : kNoBody),
          linear(dvec3(force) * dvec3(side.mobility)),
          angular(glm::dmat3(side.inverse_inertia) * dvec3(torque)) {}

    double speed_of(const JointRows& joint, const JointRows::Row& row) const {
        if (joint.b.row == body_row) return dot(dvec3(row.b_torque), angular) + dot(dvec3(row.force), linear);
        if (joint.a.row == body_row) return dot(dvec3(row.a_torque), angular) - dot(dvec3(row.force), linear);
        return 0;
    }
};

}  // namespace

void JointMatrix::reset(std::span<const Member> members, float softness) {
    members_ = members;
    softness_ = softness;
    is_factored_ = false;
    member_starts_.resize(members.size());
}

void JointMatrix::begin_substep(const Twist* velocities, float substep) {
    if (!is_factored_) return;
    float fastest = 0, farthest = 0;
    auto unknown = unknowns_.begin();
    for (const auto& [joint, first_neighbor] : members_) {
        for (const uint32_t row : {joint->a.row, joint->b.row})
            fastest = std::max(fastest, length_squared(angular_of(velocities[row])));
        for (const JointRows::Row& row : joint->rows()) {
            const bool was_free = unknown != unknowns_.end() && unknown->row == &row;
            if (was_free != is_free(*joint, row, velocities, false)) is_factored_ = false;
            if (was_free) farthest = std::max(farthest, length_squared(row.force - unknown++->force));
        }
    }
    turn_left_ -= std::sqrt(fastest) * substep;
    if (unknown != unknowns_.end() || turn_left_ < std::sqrt(farthest)) is_factored_ = false;
}

bool JointMatrix::is_free(JointRows& joint, const JointRows::Row& row, const Twist* velocities,
                          bool may_leave_bound) const {
    const float impulse = joint.impulse(row);
    if (impulse > row.low && impulse < row.high) return true;
    if (!may_leave_bound || row.low == row.high) return false;
    constexpr float kRounding = 1e-5f;  // m/s or rad/s.
    const float lack =
        row.target - joint.speed_of(row, velocities) - (row.softness + softness_ * joint.response(row)) * impulse;
    return impulse == row.low ? lack > kRounding : lack < -kRounding;
}

bool JointMatrix::has_row_to_free(const Twist* velocities) const {
    return std::ranges::any_of(members_, [&](const Member& member) {
        return std::ranges::any_of(member.joint->rows(), [&](const JointRows::Row& row) {
            return !is_free(*member.joint, row, velocities, false) && is_free(*member.joint, row, velocities, true);
        });
    });
}

void JointMatrix::choose_unknowns(const Twist* velocities, bool may_leave_bound) {
    unknowns_.clear();
    uint32_t offset = 0;
    for (size_t index = 0; index < members_.size(); ++index) {
        const auto [joint, first_neighbor] = members_[index];
        member_starts_[index] = unknowns_.size();
        const uint32_t first = member_starts_[first_neighbor];
        for (const JointRows::Row& row : joint->rows()) {
            if (!is_free(*joint, row, velocities, may_leave_bound)) continue;
            unknowns_.push_back({joint, &row, first, offset, 0, row.force, 0, 0});
            offset += unknowns_.size() - 1 - first;
        }
    }
    entries_.resize(offset);
}

void JointMatrix::factor() {
    double condition = 1;
    for (uint32_t i = 0; i < unknowns_.size(); ++i) {
        Unknown& own = unknowns_[i];
        const Kick a(own.joint->a, -own.row->force, own.row->a_torque),
            b(own.joint->b, own.row->force, own.row->b_torque);
        const auto response_of = [&](const Unknown& other) {
            return a.speed_of(*other.joint, *other.row) + b.speed_of(*other.joint, *other.row);
        };
        double* const entries = entries_.data() + own.offset;
        for (uint32_t j = own.first; j < i; ++j) {
            const Unknown& other = unknowns_[j];
            double entry = response_of(other);
            for (uint32_t k = std::max(own.first, other.first); k < j; ++k)
                entry -= entries[k - own.first] * entries_[other.offset + k - other.first];
            entries[j - own.first] = entry;
        }
        const double alone = response_of(own);
        own.softness = own.row->softness + softness_ * static_cast<float>(alone);
        double diagonal = alone + own.softness;
        for (uint32_t j = own.first; j < i; ++j) {
            double& entry = entries[j - own.first];
            diagonal -= entry * entry * unknowns_[j].pivot;
            entry *= unknowns_[j].pivot;
        }
        // Locked axes may leave a row with nothing to move.
        own.pivot = diagonal > 0 ? 1 / diagonal : 0;
        condition = std::max(condition, alone * own.pivot);
    }
    // The worst pivot says too little of a long chain, so this is far on the safe side.
    constexpr double kStaleness = 0.03;
    turn_left_ = static_cast<float>(kStaleness / condition);
}

void JointMatrix::find_changes(const Twist* velocities) {
    for (uint32_t i = 0; i < unknowns_.size(); ++i) {
        Unknown& own = unknowns_[i];
        double change =
            own.row->target - own.joint->speed_of(*own.row, velocities) - own.softness * own.joint->impulse(*own.row);
        for (uint32_t j = own.first; j < i; ++j) change -= entries_[own.offset + j - own.first] * unknowns_[j].change;
        own.change = change;
    }
    for (Unknown& own : unknowns_) own.change *= own.pivot;
    for (uint32_t i = unknowns_.size(); i-- > 0;) {
        const Unknown& own = unknowns_[i];
        for (uint32_t j = own.first; j < i; ++j)
            unknowns_[j].change -= entries_[own.offset + j - own.first] * own.change;
    }
}

// All go the same share of their way, up to where the first meets its bound. To cut one short and not the others would
// leave a light body between them with the difference.
bool JointMatrix::take_changes(Twist* velocities) {
    const auto share_of = [](const Unknown& own) {
        const double room = (own.change > 0 ? own.row->high : own.row->low) - double{own.joint->impulse(*own.row)};
        return std::abs(own.change) > std::abs(room) ? room / own.change : 1.0;
    };
    double share = 1;
    for (const Unknown& own : unknowns_) share = std::min(share, share_of(own));
    for (const Unknown& own : unknowns_) {
        const JointRows::Row& row = *own.row;
        float& impulse = own.joint->impulse(row);
        const bool is_stopped = share < 1 && share_of(own) == share;
        impulse = is_stopped ? (own.change > 0 ? row.high : row.low)
                             : std::clamp(static_cast<float>(impulse + own.change * share), row.low, row.high);
        // Short of the way, one that has not left its bound yet must not count as held there.
        if (share == 0 && !is_stopped && own.change != 0 && (impulse == row.low || impulse == row.high))
            impulse = std::nextafter(impulse, own.change > 0 ? row.high : row.low);
    }
    for (const Member& member : members_) member.joint->apply(velocities);
    return share == 1;
}

// An active set method. Rows may leave their bounds only in the first rounds, so it always ends.
void JointMatrix::solve(Twist* velocities) {
    constexpr int kMaxFreeings = 4;
    constexpr int kMaxRounds = 24;
    int freeings = 0;
    bool frees = false;
    for (int round = 0; round < kMaxRounds; ++round) {
        if (!is_factored_) {
            choose_unknowns(velocities, frees);
            factor();
        }
        find_changes(velocities);
        const bool is_whole = take_changes(velocities);
        frees = is_whole && freeings++ < kMaxFreeings && has_row_to_free(velocities);
        if (is_whole && !frees) return;
        is_factored_ = false;
    }
}

}  // namespace dewdrop::physics
