#pragma once

#include "physics/solver/group_solver.hpp"

namespace dewdrop::physics {

/// Moves all bodies by one step. It holds only working memory: nothing in it outlives a step.
class Solver {
public:
    /// `context.row_of_body` is filled in here.
    void step(SolverContext context, bool sleep, Team& team);

private:
    void solve_groups(const SolverContext& context, Team& team);

    Islands islands_;
    std::vector<uint32_t> row_of_body_;
    std::vector<const Group*> small_groups_;
    std::vector<GroupSolver> solvers_;  ///< One for each thread.
    Team alone_{1};
};

}  // namespace dewdrop::physics
