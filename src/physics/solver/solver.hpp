#pragma once

#include "physics/solver/group_stepper.hpp"

namespace dewdrop::physics {

/// Moves all bodies by one step. It holds only working memory: nothing in it outlives a step.
class Solver {
public:
    /// `context.row_of_body` and `context.islands` are filled in here.
    void step(SolverContext context, bool sleep, Team& team);
    /// Those of the last step.
    std::span<const Group> groups() const { return islands_.groups(); }

private:
    void solve_groups(const SolverContext& context, Team& team);

    Islands islands_;
    std::vector<uint32_t> row_of_body_;  ///< kStillRow, except while a group is being stepped.
    std::vector<const Group*> small_groups_;
    std::vector<GroupStepper> steppers_;  ///< One for each thread.
    Team alone_{1};
};

}  // namespace dewdrop::physics
