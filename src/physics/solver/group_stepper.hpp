#pragma once

#include "physics/solver/group_solver.hpp"

namespace dewdrop::physics {

/// Takes a group through a step, as finely as each of its islands needs. An attempt whose errors are too large is made
/// again: with more substeps if contacts or joints yielded too far, and in several rounds, each with fresh contacts, if
/// a body turned too far. What is spent on one island is bounded, so a large one is refined less.
class GroupStepper {
public:
    void step(const Group& group, bool halved, const SolverContext& context, Team& team);

private:
    /// How finely an island is being stepped.
    struct Pace;

    void attempt(const Group& group, const Round& round);
    /// Takes the islands that need no finer steps, and lists the others in `strained_`.
    void step_together(const Group& group);
    Group island_within(const Group& group, uint32_t first_body);
    void step_island(Group island, const Strain& known);
    /// Finds the island's contacts again, `elapsed` seconds into the step.
    void refresh(Group& island, float elapsed, Round& round);
    void advance_kinematic(uint32_t body, float elapsed);

    const SolverContext* context_ = nullptr;
    Team* team_ = nullptr;
    bool halved_ = false;
    GroupSolver solver_;

    std::vector<std::pair<uint32_t, Strain>> strained_;  ///< By each island's first body.
    std::vector<uint32_t> bodies_, links_, joints_;      ///< Of the island that is being stepped alone.
    std::vector<uint32_t> busy_links_;
    std::vector<std::pair<uint32_t, Body>> kinematics_;
};

}  // namespace dewdrop::physics
