#include "physics/solver/group_solver.hpp"

#include <mutex>

#include "physics/reserve.hpp"
#include "physics/solver/bisect.hpp"
#include "physics/solver/integrate.hpp"
#include "physics/solver/tunnelling.hpp"

namespace dewdrop::physics {

namespace {

constexpr uint32_t kBatchGrain = 8;
constexpr uint32_t kBodyGrain = 32;
// With fewer than these, a thread for each half beats all threads on each colour.
constexpr uint32_t kThreadsForColors = 6;
constexpr uint32_t kBatchesForColors = 512;
constexpr uint32_t kImpactSweeps = 2;
constexpr uint32_t kBounceSweeps = 4;
constexpr uint32_t kPartingSweeps = 2;
// How far a contact may yield, as shares of the thinner body's inner radius.
constexpr float kAllowedSink = 0.25f;
constexpr float kAllowedGive = 0.08f;

}  // namespace

void GroupSolver::attempt(const Group& group, bool halved, const Round& round, const SolverContext& context,
                          Team& team) {
    group_ = group;
    round_ = round;
    context_ = &context;
    team_ = &team;
    arrange(halved);
    load_bodies();
    load_contacts();

    // Approaches are stopped first, in no time, so that the substeps do not repeat the blow as if it were a load.
    sweep(context.kernels.solve_contacts, {velocities_.data(), true, 1}, kImpactSweeps);
    sweep(context.kernels.warm_contacts, {carried_.data()});
    run_substeps();
    measure_yields();
    measure_dips();
}

template <typename Work>
void GroupSolver::for_each_body(const Work& work) {
    team_->for_each(group_.bodies.size(), kBodyGrain, [&](uint32_t begin, uint32_t end, uint32_t) {
        constexpr uint32_t kAhead = 4;
        for (uint32_t index = begin; index < end; ++index) {
            if (index + kAhead < bodies_.size()) prefetch(&context_->bodies[bodies_[index + kAhead]]);
            work(context_->bodies[bodies_[index]], kFirstBodyRow + index);
        }
    });
}

template <typename Work>
void GroupSolver::for_each_batch(const Work& work) {
    const std::span<const Pairs::Link> links = context_->pairs.links();
    const auto each_link = [&](uint32_t visit, const auto& action) {
        for (const Section::Lane& lane : std::span(visits_[visit].lanes, kLanes)) {
            if (lane.link != kNoBody) action(links[lane.link], lane.manifold);
        }
    };
    const auto prefetch_pair = [&](const Pairs::Link& link, uint32_t) {
        prefetch(&context_->pairs[link]);
        prefetch(&context_->bodies[link.b], kBodyContactBytes);
    };
    const auto prefetch_manifold = [&](const Pairs::Link& link, uint32_t manifold) {
        prefetch(&context_->pairs[link].manifolds[manifold]);
    };
    team_->for_each(visits_.size(), kBatchGrain, [&](uint32_t begin, uint32_t end, uint32_t) {
        for (uint32_t visit = begin; visit < end; ++visit) {
            if (visit + 2 < visits_.size()) {
                each_link(visit + 2, prefetch_pair);
                each_link(visit + 1, prefetch_manifold);
            }
            if (visit + 1 < end) prefetch(visits_[visit + 1].batch);
            work(visits_[visit]);
        }
    });
}

template <typename Work>
void GroupSolver::for_each_lane(const Visit& visit, const Work& work) {
    const std::span<const Pairs::Link> links = context_->pairs.links();
    for (uint32_t index = 0; index < kLanes; ++index) {
        const Section::Lane& lane = visit.lanes[index];
        if (lane.link == kNoBody || outcomes_[lane.b_row - kFirstBodyRow].is_left_out) continue;
        const Pairs::Link& link = links[lane.link];
        Pair& pair = context_->pairs[link];
        work(ContactLane{*visit.batch, index},
             ManifoldInPlay{round_.body(context_->bodies, link.a), context_->bodies[link.b], pair,
                            pair.manifolds[lane.manifold]},
             round_.plan);
    }
}

// However the halves are shared out, each is solved in the same order.
void GroupSolver::sweep(decltype(Kernels::solve_contacts) kernel, ContactPass pass, uint32_t times) {
    const auto solve_range = [&](uint32_t section, const Section::Color& color, uint32_t begin, uint32_t end) {
        if (begin < end)
            kernel(first_batches_[section] + color.first + begin, end - begin,
                   {pass.rows, color.moves_a, pass.softness});
    };
    const std::span<const Section::Color> halves[] = {sections_[first_half].colors(), sections_[second_half].colors()};
    const bool by_halves =
        !halves[second_half].empty() && (team_->threads() < kThreadsForColors || visits_.size() < kBatchesForColors);
    for (uint32_t time = 0; time < times; ++time) {
        for (const Section::Color& color : sections_[seam].colors()) {
            team_->for_each(color.count, 2 * kBatchGrain,
                            [&](uint32_t begin, uint32_t end, uint32_t) { solve_range(seam, color, begin, end); });
        }
        if (by_halves) {
            team_->for_each(2, 1, [&](uint32_t begin, uint32_t end, uint32_t) {
                for (uint32_t half = begin; half < end; ++half) {
                    for (const Section::Color& color : halves[half]) solve_range(half, color, 0, color.count);
                }
            });
            continue;
        }
        for (size_t index = 0; index < std::max(halves[first_half].size(), halves[second_half].size()); ++index) {
            const auto color_in = [&](SectionName half) {
                return index < halves[half].size() ? halves[half][index] : Section::Color();
            };
            const Section::Color first = color_in(first_half), second = color_in(second_half);
            team_->for_each(first.count + second.count, kBatchGrain, [&](uint32_t begin, uint32_t end, uint32_t) {
                solve_range(first_half, first, begin, std::min(end, first.count));
                solve_range(second_half, second, std::max(begin, first.count) - first.count,
                            std::max(end, first.count) - first.count);
            });
        }
    }
}

/// A kinematic body gets a new row each time, since other groups may be using it too.
uint32_t GroupSolver::row_of(uint32_t body) {
    if (body == kNoBody) return kStillRow;
    const uint32_t row = context_->row_of_body[body];
    if (row >= kFirstBodyRow) return row;
    if (context_->bodies[body].motion == Motion::fixed) return kStillRow;
    kinematic_bodies_.push_back(body);
    return kFirstBodyRow + group_.bodies.size() + kinematic_bodies_.size() - 1;
}

void GroupSolver::fill_section(SectionName name, uint32_t second_half_row) {
    Section& section = sections_[name];
    const uint32_t rows = kFirstBodyRow + bodies_.size();
    const bool is_needed = name == first_half || second_half_row < rows;
    section.clear(is_needed ? rows : 0);
    const std::span<const Pairs::Link> links = context_->pairs.links();
    const auto name_lanes = [&](const auto& work) {
        for (const uint32_t index : group_.links.first(is_needed ? group_.links.size() : 0)) {
            const Pairs::Link& link = links[index];
            const uint32_t a_row = context_->row_of_body[link.a], b_row = context_->row_of_body[link.b];
            const bool moves_a = a_row >= kFirstBodyRow, is_second = b_row >= second_half_row;
            const bool spans = moves_a && (a_row >= second_half_row) != is_second;
            if (name != (spans ? seam : is_second ? second_half : first_half)) continue;
            for (uint32_t manifold = 0; manifold < link.manifold_count; ++manifold)
                work(Section::Lane{index, manifold, a_row, b_row}, moves_a);
        }
    };
    name_lanes([&](const Section::Lane& lane, bool moves_a) { section.color(lane, moves_a); });
    section.pack();
    name_lanes([&](const Section::Lane& lane, bool moves_a) { section.place(lane, moves_a); });
    section.order_visits();
}

void GroupSolver::arrange(bool halved) {
    if (!halved) bodies_.assign(group_.bodies.begin(), group_.bodies.end());
    const uint32_t first_count = halved ? bisect(group_, context_->bodies, context_->pairs, bodies_) : bodies_.size();
    for (uint32_t index = 0; index < bodies_.size(); ++index)
        context_->row_of_body[bodies_[index]] = kFirstBodyRow + index;
    constexpr SectionName kInOrder[] = {first_half, seam, second_half};
    team_->for_each(std::size(kInOrder), 1, [&](uint32_t begin, uint32_t end, uint32_t) {
        for (uint32_t index = begin; index < end; ++index)
            fill_section(static_cast<SectionName>(index), kFirstBodyRow + first_count);
    });

    size_t batch_count = 0;
    for (const Section& section : sections_) batch_count += section.batch_count();
    // A large group gives back what it needed only while it was being shaken.
    const bool is_wasteful = halved && batch_count + batch_count / 4 + 64 < batches_.size();
    if (batch_count > batches_.size() || is_wasteful) {
        batches_ = std::vector<ContactBatch>();
        batches_.resize(batch_count + batch_count / 64 + 4);
    }
    kinematic_bodies_.clear();
    visits_.clear();
    for (const SectionName name : kInOrder) {
        Section& section = sections_[name];
        ContactBatch* const first = first_batches_[name] = batches_.data() + visits_.size();
        for (const uint32_t batch : section.visiting_order())
            visits_.push_back({first + batch, section.lanes_of(batch)});
        for (Section::Lane& lane : section.grounded_lanes()) {
            if (lane.link != kNoBody) lane.a_row = row_of(context_->pairs.links()[lane.link].a);
        }
    }

    joint_solver_.joints.clear();
    for (const uint32_t index : group_.joints) {
        const Joint& joint = context_->joints[index];
        const uint32_t a_row = row_of(joint.a);
        joint_solver_.joints.emplace_back(joint, joint.a == kNoBody ? nullptr : &round_.body(context_->bodies, joint.a),
                                          round_.body(context_->bodies, joint.b), a_row, row_of(joint.b),
                                          round_.plan.substep(), context_->plan.duration);
    }
    joint_solver_.arrange(kFirstBodyRow + bodies_.size() + kinematic_bodies_.size(), round_.plan.substep());
}

void GroupSolver::load_bodies() {
    const uint32_t dynamic_rows = kFirstBodyRow + group_.bodies.size();
    for (std::vector<Twist>* rows : {&velocities_, &before_, &carried_, &travel_}) {
        resize_tightly(*rows, dynamic_rows + kinematic_bodies_.size());
        std::fill_n(rows->begin(), kFirstBodyRow, Twist{});
        std::fill(rows->begin() + dynamic_rows, rows->end(), Twist{});
    }
    for (uint32_t index = 0; index < kinematic_bodies_.size(); ++index) {
        const Body& body = context_->bodies[kinematic_bodies_[index]];
        velocities_[dynamic_rows + index] = make_twist(body.velocity, body.angular_velocity);
    }
    resize_tightly(outcomes_, bodies_.size());
    resize_tightly(strains_, bodies_.size());
    const StepPlan& plan = round_.plan;
    for_each_body([&](const Body& body, uint32_t row) {
        const vec3 gyroscopic =
            body.spins_steadily() ? vec3(0) : tumble(body, plan.duration).angular_velocity - body.angular_velocity;
        outcomes_[row - kFirstBodyRow] = {gyroscopic};
        velocities_[row] = make_twist(body.velocity, body.angular_velocity);
        carried_[row] = make_twist(body.acceleration(plan.gravity) * plan.substep(),
                                   (body.inverse_inertia * body.torque + gyroscopic / plan.duration) * plan.substep());
    });
}

void GroupSolver::load_contacts() {
    const float softness_scale = contact_softness_scale(round_.plan);
    for_each_batch([&](const Visit& visit) {
        ContactBatch& batch = *visit.batch = {};
        for (uint32_t lane = 0; lane < kLanes; ++lane) {
            batch.a.row[lane] = visit.lanes[lane].a_row;
            batch.b.row[lane] = visit.lanes[lane].b_row;
        }
        for_each_lane(visit, load_lane);
        context_->kernels.prepare_contacts(&batch, 1, softness_scale);
    });
}

void GroupSolver::run_substeps() {
    const StepPlan& plan = round_.plan;
    const uint32_t rows = velocities_.size() - kFirstBodyRow;
    for (uint32_t substep = 0; substep < plan.substeps; ++substep) {
        team_->for_each(rows, rows / team_->threads() + kBodyGrain, [&](uint32_t begin, uint32_t end, uint32_t) {
            for (uint32_t row = kFirstBodyRow + begin; row < kFirstBodyRow + end; ++row) {
                if (substep > 0) carried_[row] = carried_[row] + (velocities_[row] - before_[row]);
                travel_[row] = substep > 0 ? travel_[row] + velocities_[row] : Twist{};
                before_[row] = velocities_[row] = velocities_[row] + carried_[row];
            }
        });
        joint_solver_.begin_substep(velocities_.data(), travel_.data());
        sweep(context_->kernels.solve_contacts, {velocities_.data(), true, 1});
        joint_solver_.end_substep(velocities_.data());
    }
    // From here on, `before_` holds the velocities with which overlaps are undone. They move the bodies and are
    // then forgotten, so they add no energy.
    for_each_body([&](const Body& body, uint32_t row) {
        travel_[row] = travel_[row] + velocities_[row];
        before_[row] = {};
        strains_[row - kFirstBodyRow] = {.turn = turn_strain(body, angular_of(travel_[row]) * plan.substep())};
    });
    for (size_t row = kFirstBodyRow + bodies_.size(); row < velocities_.size(); ++row) {
        travel_[row] = travel_[row] + velocities_[row];
        before_[row] = {};
    }
}

// Few contacts yield by enough to matter, and only those are traced back to their bodies.
void GroupSolver::measure_yields() {
    constexpr float kWorthNoting = 0.1f * kAllowedGive;
    const StepPlan& plan = round_.plan;
    const ContactTimes times{plan.substep(), plan.duration, contact_recovery_time(plan)};
    const Bodies& bodies = context_->bodies;
    float thinnest = kHuge;
    for (const uint32_t index : bodies_) thinnest = std::min(thinnest, bodies[index].shape->least_inner_radius);

    std::mutex noting;
    const auto note = [&](const Section::Lane& lane, float sink, float give, float depth) {
        const Pairs::Link& link = context_->pairs.links()[lane.link];
        const Body& a = bodies[link.a];
        const Body& b = bodies[link.b];
        const float thickness = std::min(a.is_dynamic() ? a.thickness : kHuge, b.thickness);
        const std::lock_guard lock(noting);
        strains_[lane.b_row - kFirstBodyRow].include(
            {.sink = sink / (kAllowedSink * thickness), .give = give / (kAllowedGive * thickness)});
        if (a.motion == Motion::fixed && depth > b.shape->least_inner_radius / 4)
            outcomes_[lane.b_row - kFirstBodyRow].is_sunk = true;
    };
    team_->for_each(visits_.size(), 4 * kBatchGrain, [&](uint32_t begin, uint32_t end, uint32_t) {
        for (const Visit& visit : std::span(visits_).subspan(begin, end - begin)) {
            ContactYield yield;
            context_->kernels.measure_contacts(*visit.batch, travel_.data(), times, yield);
            for (uint32_t lane = 0; lane < kLanes; ++lane) {
                const float sink = yield.sink.lane[lane], give = yield.give.lane[lane], depth = yield.depth.lane[lane];
                if (std::max({sink, give, depth}) > kWorthNoting * thinnest && visit.lanes[lane].link != kNoBody)
                    note(visit.lanes[lane], sink, give, depth);
            }
        }
    });
    joint_solver_.add_strains(strains_);
}

Drift GroupSolver::motion_of(uint32_t index, const Body& body) const {
    const StepPlan& plan = round_.plan;
    if (!body.is_dynamic()) return {body.velocity * plan.duration, body.angular_velocity * plan.duration};
    const Twist& travel = travel_[context_->row_of_body[index]];
    return {linear_of(travel) * plan.substep(), angular_of(travel) * plan.substep()};
}

bool GroupSolver::leaves_apart(const Pairs::Link& link) const {
    constexpr float kAllowedOverlap = 0.05f;  // As a share of the thinner body's inner radius.
    const Body& a = context_->bodies[link.a];
    const Body& b = context_->bodies[link.b];
    const Drift of_a = motion_of(link.a, a), of_b = motion_of(link.b, b);
    const Drift relative{of_b.shift - of_a.shift - cross(of_a.turn, vec3(b.position - a.position)),
                         of_b.turn - of_a.turn};
    const float allowed = kAllowedOverlap * std::min(a.thickness, b.thickness);
    if (length(relative.shift) + length(relative.turn) * b.shape->outer_radius < allowed) return true;
    const Manifold& manifold = context_->pairs[link].manifolds[0];
    return std::ranges::all_of(manifold.points, [&](const Manifold::Point& point) {
        return relative.live(point, a.axes * manifold.normal, b).gap > -allowed;
    });
}

// As a body turns, a corner that was no contact may swing into the other. A heap would always have some such corner, so
// it is allowed more.
void GroupSolver::measure_dips() {
    constexpr float kAllowedDip = 0.1f;  // As a share of the thinner body's inner radius.
    constexpr float kDeepestDip = 5e-4f;
    constexpr uint32_t kFewConstraints = 8;
    constexpr uint32_t kTooManyToCheck = 1024;
    constexpr float kSwingPerDip = 4;  // At the least.
    if (group_.is_one_island &&
        (group_.constraints > kTooManyToCheck || std::ranges::max(strains_, {}, &Strain::turn).turn > 1))
        return;

    for (const uint32_t index : group_.links) {
        const Pairs::Link& link = context_->pairs.links()[index];
        const Body& a = round_.body(context_->bodies, link.a);
        const Body& b = context_->bodies[link.b];
        const auto swing_of = [&](uint32_t body_index, const Body& body) {
            if (!body.is_dynamic()) return 0.0f;
            return strains_[context_->row_of_body[body_index] - kFirstBodyRow].turn * kMaxTurn *
                   body.shape->spin_radius;
        };
        const float crowd =
            static_cast<float>(std::max(context_->islands->constraints_around(link.b), kFewConstraints)) /
            kFewConstraints;
        const float allowed =
            crowd * std::min(kAllowedDip * std::min(a.is_dynamic() ? a.thickness : kHuge, b.thickness), kDeepestDip);
        if (swing_of(link.a, a) + swing_of(link.b, b) < kSwingPerDip * allowed) continue;
        const float dip = context_->pairs[link].dip_after(a, motion_of(link.a, a), b, motion_of(link.b, b), allowed);
        strains_[context_->row_of_body[link.b] - kFirstBodyRow].include({.dip = dip / allowed});
    }
}

void GroupSolver::finish_contacts() {
    std::atomic<bool> bounces = false;
    std::atomic<bool> overlaps = false;
    const auto for_all_lanes = [&](const auto& work) {
        for_each_batch([&](const Visit& visit) { for_each_lane(visit, work); });
    };
    for_all_lanes([&](ContactLane lane, const ManifoldInPlay& contact, const StepPlan& plan) {
        const Aftermath aftermath = store_lane(lane, contact, plan);
        if (aftermath.bounces && !bounces) bounces = true;
        if (aftermath.overlaps && !overlaps) overlaps = true;
    });
    if (bounces) {
        for_all_lanes(aim_lane_at_bounce);
        sweep(context_->kernels.solve_contacts, {velocities_.data(), true, 0}, kBounceSweeps);
    }
    if (overlaps) {
        for_all_lanes(aim_lane_at_parting);
        sweep(context_->kernels.solve_contacts, {before_.data(), true, 0}, kPartingSweeps);
    }
}

void GroupSolver::store_joints() {
    for (size_t index = 0; index < group_.joints.size(); ++index) {
        const JointRows& joint = joint_solver_.joints[index];
        Outcome& outcome = outcomes_[joint.dynamic_row() - kFirstBodyRow];
        if (outcome.is_left_out) continue;
        joint.store(context_->joints[group_.joints[index]]);
        outcome.is_driven = outcome.is_driven || joint.is_driving();
    }
}

void GroupSolver::store_body(Body& body, uint32_t row) const {
    const StepPlan& plan = round_.plan;
    const Outcome& outcome = outcomes_[row - kFirstBodyRow];
    if (outcome.is_left_out) return;
    const vec3 shift = linear_of(travel_[row]) * plan.substep() + linear_of(before_[row]) * plan.duration;
    const vec3 turn = angular_of(travel_[row]) * plan.substep() + angular_of(before_[row]) * plan.duration;
    const float reach = length(shift) + (body.shape->parts.size() > 1 ? length(turn) * body.shape->outer_radius : 0);
    Drift motion{shift, turn};
    if (outcome.is_sunk || reach > body.shape->least_inner_radius / 2)
        motion = stop_before_tunnelling(body, motion, context_->bodies, context_->broad_phase);
    Spin spin{normalize(rotation_by(motion.turn) * body.rotation), angular_of(velocities_[row])};
    vec3 velocity = linear_of(velocities_[row]);

    // The inertia was taken to stay as it was. Where that is far from true, turning must not be a source of energy.
    if (!body.spins_steadily()) {
        const float allowed = spin_energy(body, {body.rotation, spin.angular_velocity - outcome.gyroscopic});
        if (const float energy = spin_energy(body, spin); energy > allowed)
            spin.angular_velocity *= std::sqrt(allowed / energy);
    }
    // Nor may it keep the speed from a fall that it was not allowed to make.
    if (const float unearned = 2 * dot(plan.gravity, shift - motion.shift); unearned > 0) {
        const float energy = length_squared(velocity) + spin_energy(body, spin);
        const float scale = energy > unearned ? std::sqrt(1 - unearned / energy) : 0;
        velocity *= scale;
        spin.angular_velocity *= scale;
    }
    move(body, motion.shift, spin, velocity);
    if (!round_.is_last) return;
    calm_rocking(body, context_->plan);
    end_step(body, context_->plan);
    if (outcome.is_driven) body.still_time = 0;
}

void GroupSolver::commit() {
    finish_contacts();
    store_joints();
    for_each_body([&](Body& body, uint32_t row) { store_body(body, row); });
}

}  // namespace dewdrop::physics
