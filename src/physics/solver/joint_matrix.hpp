#pragma once

#include <vector>

#include "physics/solver/joint_rows.hpp"

namespace dewdrop::physics {

/// Solves the rows of several joints at once, by factoring their response as L D L^T. Only the envelope of the matrix
/// is kept: in each row, from the first joint that shares a body with its own. Doubles, since a tonne may hang on
/// grams.
class JointMatrix {
public:
    struct Member {
        JointRows* joint;
        uint32_t first_neighbor;  ///< The first member that it shares a dynamic body with, or itself.
    };

    /// They must last while it is used. Each row is given `softness` times its own response.
    void reset(std::span<const Member> members, float softness);
    /// To be called when the joints have new rows. The old factors serve on while those have barely changed.
    void begin_substep(const Twist* velocities, float substep);
    void forget_factors() { is_factored_ = false; }
    /// Corrects the impulses and the velocities. It may be repeated within a substep.
    void solve(Twist* velocities);

private:
    /// A row whose impulse is not held at one of its bounds.
    struct Unknown {
        JointRows* joint;
        const JointRows::Row* row;
        uint32_t first;   ///< Its first column.
        uint32_t offset;  ///< Of that column in `entries_`.
        float softness;
        vec3 force;    ///< Of the row, when it was factored.
        double pivot;  ///< The inverse of D.
        double change;
    };

    bool is_free(JointRows& joint, const JointRows::Row& row, const Twist* velocities, bool may_leave_bound) const;
    bool has_row_to_free(const Twist* velocities) const;
    void choose_unknowns(const Twist* velocities, bool may_leave_bound);
    void factor();
    void find_changes(const Twist* velocities);
    /// Returns whether they were taken whole.
    bool take_changes(Twist* velocities);

    std::span<const Member> members_;
    float softness_ = 0;
    bool is_factored_ = false;
    float turn_left_ = 0;  ///< Radians that the bodies may turn before the factors are stale.
    std::vector<uint32_t> member_starts_;
    std::vector<Unknown> unknowns_;
    std::vector<double> entries_;
};

}  // namespace dewdrop::physics
