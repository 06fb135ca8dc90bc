#include "physics/solver/solver.hpp"

#include "physics/solver/integrate.hpp"

namespace dewdrop::physics {

void Solver::step(SolverContext context, bool sleep, Team& team) {
    Bodies& bodies = context.bodies;
    islands_.find(bodies, context.pairs, context.joints);
    row_of_body_.assign(bodies.size(), kStillRow);
    context.row_of_body = row_of_body_;
    solve_groups(context, team);

    constexpr uint32_t kGrain = 128;
    const std::span<const uint32_t> loners = islands_.loners();
    team.for_each(loners.size(), kGrain, [&](uint32_t begin, uint32_t end, uint32_t) {
        for (const uint32_t index : loners.subspan(begin, end - begin)) fly(bodies[index], context.plan);
    });
    if (sleep) islands_.send_to_sleep(bodies);
}

// A thread that has a group to itself never waits for another. Only a group that is too large a share of the work is
// solved by all threads together. Either way its result is the same; halving, which does change it, ignores the
// threads.
void Solver::solve_groups(const SolverContext& context, Team& team) {
    constexpr uint32_t kWorthHalving = 320;   // Links.
    constexpr uint32_t kWorthSharing = 4096;  // Constraints.
    solvers_.resize(team.max_threads());
    uint64_t total = 0;
    for (const Group& group : islands_.groups()) total += group.constraints;

    small_groups_.clear();
    for (const Group& group : islands_.groups()) {
        const uint64_t size = group.constraints;
        const bool halved = group.links.size() >= kWorthHalving && size * 2 > total;
        if (halved || (size >= kWorthSharing && size * team.threads() > total)) {
            solvers_[0].solve(group, halved, context, team);
        } else {
            small_groups_.push_back(&group);
        }
    }
    team.for_each(small_groups_.size(), 1, [&](uint32_t begin, uint32_t end, uint32_t thread) {
        for (uint32_t index = begin; index < end; ++index)
            solvers_[thread].solve(*small_groups_[index], false, context, alone_);
    });
}

}  // namespace dewdrop::physics
