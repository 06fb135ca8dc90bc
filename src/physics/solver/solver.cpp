#include "physics/solver/solver.hpp"

#include "physics/solver/bisect.hpp"
#include "physics/solver/integrate.hpp"

namespace dewdrop::physics {

namespace {

/// Bodies that a joint ties together sleep as one, so only a kinematic body can have a partner that is asleep.
void wake_through_joints(Bodies& bodies, const Joints& joints) {
    for (const uint32_t body : bodies.listed()) {
        if (bodies[body].joint_count == 0 || bodies[body].is_dynamic() || !bodies[body].is_active()) continue;
        for (const uint32_t index : joints.of_body(body)) {
            const Joint& joint = joints[index];
            bodies.wake(joint.a == body ? joint.b : joint.a);
        }
    }
}

}  // namespace

void Solver::step(SolverContext context, bool sleep, Team& team) {
    Bodies& bodies = context.bodies;
    wake_through_joints(bodies, context.joints);
    context.pairs.admit_roused(bodies, context.broad_phase);
    islands_.find(bodies, context.pairs, context.joints, context.plan);
    row_of_body_.resize(bodies.size(), kStillRow);
    context.row_of_body = row_of_body_;
    context.islands = &islands_;
    solve_groups(context, team);

    constexpr uint32_t kGrain = 128;
    const std::span<const uint32_t> unconstrained = islands_.unconstrained();
    team.for_each(unconstrained.size(), kGrain, [&](uint32_t begin, uint32_t end, uint32_t) {
        for (const uint32_t index : unconstrained.subspan(begin, end - begin)) fly(bodies[index], context.plan);
    });
    if (sleep) islands_.send_to_sleep(bodies);
}

// A thread that has a group to itself never waits for another. Only a group that is too large a share of the work is
// solved by all threads together. Either way its result is the same. Halving does change it, so whether a group is
// halved does not depend on the number of threads.
void Solver::solve_groups(const SolverContext& context, Team& team) {
    constexpr uint32_t kWorthSharing = 4096;  // Constraints.
    steppers_.resize(team.max_threads());
    uint64_t total = 0;
    for (const Group& group : islands_.groups()) total += group.constraints;

    small_groups_.clear();
    for (const Group& group : islands_.groups()) {
        const uint64_t size = group.constraints;
        const bool halved = group.links.size() >= kLinksWorthHalving && size * 2 > total;
        if (halved || (size >= kWorthSharing && size * team.threads() > total)) {
            steppers_[0].step(group, halved, context, team);
        } else {
            small_groups_.push_back(&group);
        }
    }
    team.for_each(small_groups_.size(), 1, [&](uint32_t begin, uint32_t end, uint32_t thread) {
        for (uint32_t index = begin; index < end; ++index)
            steppers_[thread].step(*small_groups_[index], false, context, alone_);
    });
}

}  // namespace dewdrop::physics
