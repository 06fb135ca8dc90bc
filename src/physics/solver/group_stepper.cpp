#include "physics/solver/group_stepper.hpp"

#include <bit>
#include <iterator>
#include <utility>

#include "physics/solver/bisect.hpp"
#include "physics/solver/integrate.hpp"

namespace dewdrop::physics {

namespace {

constexpr uint32_t kTicks = 64;  ///< A round is a whole number of these shares of a step.
constexpr uint32_t kMaxRefinement = 5;
constexpr uint32_t kFewestSubsteps = 4;
// What one island may cost in a step, in manifolds: times its rounds, and times its multiple of the usual substeps.
constexpr uint32_t kRoundBudget = 8192;
constexpr uint32_t kSubstepBudget = 65536;
constexpr uint32_t kManifoldsPerJoint = 64;  ///< Joints are not solved eight at a time.

bool needs_another_attempt(const Strain& strain) {
    return strain.turn > 1 || strain.dip > 1 || strain.sink > 1;
}

}  // namespace

struct GroupStepper::Pace {
    uint32_t ticks = kTicks;  ///< Of the next round.
    uint32_t refinement = 0;  ///< How often the substeps are doubled.
    uint32_t fewest_ticks;
    uint32_t max_refinement;

    explicit Pace(const Group& island) {
        const uint64_t cost = island.constraints + uint64_t{kManifoldsPerJoint} * island.joints.size();
        fewest_ticks = std::min<uint64_t>(
            std::bit_ceil((uint64_t{island.constraints} * kTicks + kRoundBudget - 1) / kRoundBudget), kTicks);
        max_refinement = std::min<uint32_t>(std::bit_width(kSubstepBudget / cost / 2), kMaxRefinement);
    }

    /// For a round that would turn a body by `turn` times what is allowed, if it were `over` ticks long.
    void fit_turn(float turn, uint32_t over) {
        constexpr float kAim = 0.8f;
        const float fitting = std::min(static_cast<float>(over) * kAim / turn, static_cast<float>(ticks));
        ticks = std::min(ticks, std::max(static_cast<uint32_t>(fitting), fewest_ticks));
    }

    /// Returns whether anything is left to try against the errors of an attempt.
    bool tighten(const Strain& strain) {
        const Pace before = *this;
        if (strain.turn > 1) fit_turn(strain.turn, ticks);
        if (strain.dip > 1) fit_turn(std::max(std::sqrt(strain.dip), 1.5f), ticks);
        // Twice the substeps are four times as stiff.
        if (strain.sink > 1 && strain.turn <= 1)
            refinement = std::min(refinement + (strain.sink > 4 ? 2 : 1), max_refinement);
        return ticks != before.ticks || refinement != before.refinement;
    }

    /// Sets what the island's next step starts from. Each change shifts its loads a little, which contacts absorb but
    /// joints ring with, so those wait for a long calm before they ease off.
    void pass_on(const Strain& strain, const Group& island, Bodies& bodies, float seconds) const {
        const float slack = island.joints.empty() ? 1.0f / 6 : 1.0f / 12;
        const float patience = island.joints.empty() ? 0 : strain.give < slack / 16 ? 0.1f : 0.5f;
        const bool is_calm = std::max(strain.give, strain.sink) < slack;
        const float calm_time = is_calm ? bodies[island.bodies[0]].calm_time + seconds : 0;
        const bool eases = refinement > 0 && calm_time > patience;
        for (const uint32_t index : island.bodies) {
            bodies[index].refinement = strain.give > 1 ? std::min(refinement + 1, max_refinement) : refinement - eases;
            bodies[index].calm_time = eases ? 0 : calm_time;
        }
    }

    StepPlan plan_within(const StepPlan& step) const {
        const uint32_t substeps = ((step.substeps << refinement) * ticks + kTicks - 1) / kTicks;
        return {step.duration * static_cast<float>(ticks) / kTicks, std::max(substeps, kFewestSubsteps), step.gravity};
    }
};

void GroupStepper::step(const Group& group, bool halved, const SolverContext& context, Team& team) {
    context_ = &context;
    team_ = &team;
    halved_ = halved;
    constexpr uint32_t kGrain = 128;
    team.for_each(group.bodies.size(), kGrain, [&](uint32_t begin, uint32_t end, uint32_t) {
        for (const uint32_t index : group.bodies.subspan(begin, end - begin))
            begin_step(context.bodies[index], context.plan);
    });
    for (const uint32_t index : group.joints) context.joints[index].force = context.joints[index].torque = vec3(0);

    if (group.is_one_island) {
        step_island(group, {});
    } else {
        step_together(group);
        for (const auto& [first_body, strain] : strained_) step_island(island_within(group, first_body), strain);
    }
    for (const uint32_t index : group.bodies) context.row_of_body[index] = kStillRow;
}

// In a wall or a pyramid, a third of the contacts are between neighbours that only lie side by side. A large group is
// first tried without those. If a blow proves that wrong, it takes them all for a while.
void GroupStepper::attempt(const Group& group, const Round& round) {
    constexpr uint32_t kWorthSparing = 2048;  // Constraints.
    constexpr uint8_t kWarySteps = 60;
    const auto solve = [&](const Group& solved) {
        solver_.attempt(solved, halved_ && solved.links.size() >= kLinksWorthHalving, round, *context_, *team_);
    };
    uint8_t& wary_steps = context_->bodies[group.bodies[0]].wary_steps;
    if (wary_steps > 0) --wary_steps;
    if (group.constraints < kWorthSparing || wary_steps > 0) return solve(group);

    const std::span<const Pairs::Link> links = context_->pairs.links();
    busy_links_.clear();
    busy_links_.reserve(group.links.size());
    std::ranges::copy_if(group.links, std::back_inserter(busy_links_),
                         [&](uint32_t link) { return !links[link].is_idle; });
    Group busy = group;
    busy.links = busy_links_;
    solve(busy);

    constexpr uint32_t kGrain = 512;
    std::atomic<bool> was_wrong = false;
    team_->for_each(group.links.size(), kGrain, [&](uint32_t begin, uint32_t end, uint32_t) {
        for (const uint32_t link : group.links.subspan(begin, end - begin)) {
            if (links[link].is_idle && !solver_.leaves_apart(links[link])) was_wrong = true;
        }
    });
    if (!was_wrong) return;
    wary_steps = kWarySteps;
    solve(group);
}

void GroupStepper::step_together(const Group& group) {
    attempt(group, {context_->plan});
    const std::span<const uint32_t> bodies = solver_.bodies();
    const auto entry_of = [&](uint32_t body) {
        return std::ranges::find(strained_, context_->islands->island_of(body), &std::pair<uint32_t, Strain>::first);
    };
    strained_.clear();
    for (size_t index = 0; index < bodies.size(); ++index) {
        const Strain& strain = solver_.strains()[index];
        if (strain.give > 1) context_->bodies[bodies[index]].refinement = 1;
        if (!needs_another_attempt(strain)) continue;
        if (entry_of(bodies[index]) == strained_.end())
            strained_.emplace_back(context_->islands->island_of(bodies[index]), strain);
        entry_of(bodies[index])->second.include(strain);
    }
    for (size_t index = 0; index < bodies.size() && !strained_.empty(); ++index) {
        if (entry_of(bodies[index]) != strained_.end()) solver_.leave_out(index);
    }
    solver_.commit();
}

Group GroupStepper::island_within(const Group& group, uint32_t first_body) {
    const auto holds = [&](uint32_t body) {
        return body != kNoBody && context_->bodies[body].is_dynamic() &&
               context_->islands->island_of(body) == first_body;
    };
    const auto select = [](std::span<const uint32_t> all, std::vector<uint32_t>& some, const auto& is_wanted) {
        some.clear();
        std::ranges::copy_if(all, std::back_inserter(some), is_wanted);
    };
    const std::span<const Pairs::Link> links = context_->pairs.links();
    select(group.bodies, bodies_, holds);
    select(group.links, links_, [&](uint32_t link) { return holds(links[link].b); });
    select(group.joints, joints_,
           [&](uint32_t joint) { return holds(context_->joints[joint].a) || holds(context_->joints[joint].b); });
    Group island{bodies_, links_, joints_, static_cast<uint32_t>(joints_.size()), true};
    for (const uint32_t link : links_) island.constraints += links[link].manifold_count;
    return island;
}

void GroupStepper::step_island(Group island, const Strain& known) {
    Bodies& bodies = context_->bodies;
    const StepPlan& step = context_->plan;
    Pace pace(island);
    const auto fit_spins = [&] {
        float turn = 0;
        for (const uint32_t index : island.bodies)
            turn = std::max(turn, turn_strain(bodies[index], bodies[index].angular_velocity * step.duration));
        if (turn * static_cast<float>(pace.ticks) > kTicks) pace.fit_turn(turn, kTicks);
    };
    for (const uint32_t index : island.bodies)
        pace.refinement = std::max<uint32_t>(pace.refinement, bodies[index].refinement);
    pace.refinement = std::min(pace.refinement, pace.max_refinement);
    fit_spins();
    // Contacts that were found for a fast spin through the whole step reach far, and say little about the first round.
    bool is_stale = pace.ticks < kTicks / 2;
    if (pace.ticks == kTicks) pace.tighten(known);

    Strain worst;
    Round round;
    for (uint32_t done = 0; done < kTicks;) {
        round.plan = pace.plan_within(step);
        round.is_last = done + pace.ticks == kTicks;
        if (std::exchange(is_stale, false)) refresh(island, step.duration * static_cast<float>(done) / kTicks, round);
        attempt(island, round);
        Strain strain;
        for (const Strain& each : solver_.strains()) strain.include(each);
        if (pace.tighten(strain)) continue;

        solver_.commit();
        worst.include(strain);
        done += pace.ticks;
        if (done == kTicks) break;
        pace.ticks = std::min(kTicks - done, 4 * pace.ticks);
        fit_spins();
        // Equal rounds, so that no sliver is left for the last.
        const uint32_t rounds = (kTicks - done + pace.ticks - 1) / pace.ticks;
        pace.ticks = (kTicks - done + rounds - 1) / rounds;
        is_stale = true;
    }
    pace.pass_on(worst, island, bodies, step.duration);
}

void GroupStepper::advance_kinematic(uint32_t body, float elapsed) {
    if (body == kNoBody || context_->bodies[body].motion != Motion::kinematic) return;
    const auto place = std::ranges::lower_bound(kinematics_, body, {}, &std::pair<uint32_t, Body>::first);
    if (place != kinematics_.end() && place->first == body) return;
    Body& copy = kinematics_.emplace(place, body, context_->bodies[body])->second;
    move(copy, copy.velocity * elapsed, tumble(copy, elapsed), copy.velocity);
}

// Other islands are being stepped meanwhile, so a pair with one of their bodies waits for the next step.
void GroupStepper::refresh(Group& island, float elapsed, Round& round) {
    const Bodies& bodies = context_->bodies;
    const std::span<const Pairs::Link> links = context_->pairs.links();
    const uint32_t first_body = island.bodies.front();
    links_.clear();
    kinematics_.clear();
    for (const uint32_t body : island.bodies) {
        for (const Pairs::Link& link : std::ranges::equal_range(links, body, {}, &Pairs::Link::b)) {
            if (bodies[link.a].is_dynamic() &&
                !(bodies.is_listed(link.a) && context_->islands->island_of(link.a) == first_body))
                continue;
            links_.push_back(&link - links.data());
            advance_kinematic(link.a, elapsed);
        }
    }
    for (const uint32_t joint : island.joints) {
        advance_kinematic(context_->joints[joint].a, elapsed);
        advance_kinematic(context_->joints[joint].b, elapsed);
    }
    round.kinematics = kinematics_;

    constexpr uint32_t kGrain = 32;
    team_->for_each(links_.size(), kGrain, [&](uint32_t begin, uint32_t end, uint32_t) {
        for (const uint32_t link : std::span(links_).subspan(begin, end - begin))
            context_->pairs.refresh(link, round.body(bodies, links[link].a), bodies[links[link].b], round.plan);
    });
    std::erase_if(links_, [&](uint32_t link) { return links[link].manifold_count == 0; });
    island.links = links_;
}

}  // namespace dewdrop::physics
