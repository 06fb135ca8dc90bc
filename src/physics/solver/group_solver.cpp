#include "physics/solver/group_solver.hpp"

#include "physics/solver/bisect.hpp"
#include "physics/solver/integrate.hpp"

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
constexpr uint32_t kJointRounds = 2;

}  // namespace

void GroupSolver::solve(const Group& group, bool halved, const SolverContext& context, Team& team) {
    group_ = group;
    context_ = &context;
    team_ = &team;
    arrange(halved);
    load_bodies();
    load_contacts();

    // Approaches are stopped first, in no time, so that the substeps do not repeat the blow as if it were a load.
    sweep(context.kernels.solve_contacts, {velocities_.data(), true, 1}, kImpactSweeps);
    sweep(context.kernels.warm_contacts, {carried_.data()});
    run_substeps();
    finish_contacts();
    store_bodies();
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
        if (lane.link == kNoBody) continue;
        const Pairs::Link& link = links[lane.link];
        Pair& pair = context_->pairs[link];
        work(ContactLane{*visit.batch, index},
             ManifoldInPlay{context_->bodies[link.a], context_->bodies[link.b], pair, pair.manifolds[lane.manifold]},
             context_->plan);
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
    for (const uint32_t index : group_.links.first(is_needed ? group_.links.size() : 0)) {
        const Pairs::Link& link = links[index];
        const uint32_t a_row = context_->row_of_body[link.a], b_row = context_->row_of_body[link.b];
        const bool moves_a = a_row >= kFirstBodyRow, is_second = b_row >= second_half_row;
        const bool spans = moves_a && (a_row >= second_half_row) != is_second;
        if (name != (spans ? seam : is_second ? second_half : first_half)) continue;
        for (uint32_t manifold = 0; manifold < link.manifold_count; ++manifold)
            section.add({index, manifold, a_row, b_row}, moves_a);
    }
    section.pack();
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
    if (batch_count > batches_.size()) {
        batches_ = std::vector<ContactBatch>();
        batches_.resize(batch_count + batch_count / 16 + 4);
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

    joints_.clear();
    for (const uint32_t index : group_.joints) {
        Joint& joint = context_->joints[index];
        const uint32_t a_row = row_of(joint.a);
        joints_.emplace_back(joint, context_->bodies, a_row, row_of(joint.b));
    }
}

void GroupSolver::load_bodies() {
    const uint32_t dynamic_rows = kFirstBodyRow + group_.bodies.size();
    for (std::vector<Twist>* rows : {&velocities_, &before_, &carried_, &travel_}) {
        rows->resize(dynamic_rows + kinematic_bodies_.size());
        std::fill_n(rows->begin(), kFirstBodyRow, Twist{});
        std::fill(rows->begin() + dynamic_rows, rows->end(), Twist{});
    }
    for (uint32_t index = 0; index < kinematic_bodies_.size(); ++index) {
        const Body& body = context_->bodies[kinematic_bodies_[index]];
        velocities_[dynamic_rows + index] = make_twist(body.velocity, body.angular_velocity);
    }
    const StepPlan& plan = context_->plan;
    for_each_body([&](Body& body, uint32_t row) {
        damp(body, plan);
        const vec3 gyroscopic = (tumble(body, plan.duration).angular_velocity - body.angular_velocity) / plan.duration;
        velocities_[row] = make_twist(body.velocity, body.angular_velocity);
        carried_[row] = make_twist(body.acceleration(plan.gravity) * plan.substep(),
                                   (body.inverse_inertia * body.torque + gyroscopic) * plan.substep());
    });
}

void GroupSolver::load_contacts() {
    const float softness_scale = contact_softness_scale(context_->plan);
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

// Sweeping there and back passes a pull along a whole chain, whichever end it comes from.
void GroupSolver::solve_joints() {
    for (JointSolver& joint : joints_)
        joint.begin_substep(velocities_.data(), travel_.data(), context_->plan.substep());
    for (uint32_t round = 0; round < kJointRounds; ++round) {
        for (JointSolver& joint : joints_) joint.solve(velocities_.data());
        for (size_t index = joints_.size(); index-- > 0;) joints_[index].solve(velocities_.data());
    }
}

void GroupSolver::run_substeps() {
    const StepPlan& plan = context_->plan;
    const uint32_t rows = velocities_.size() - kFirstBodyRow;
    for (uint32_t substep = 0; substep < plan.substeps; ++substep) {
        team_->for_each(rows, rows / team_->threads() + kBodyGrain, [&](uint32_t begin, uint32_t end, uint32_t) {
            for (uint32_t row = kFirstBodyRow + begin; row < kFirstBodyRow + end; ++row) {
                if (substep > 0) carried_[row] = carried_[row] + (velocities_[row] - before_[row]);
                travel_[row] = substep > 0 ? travel_[row] + velocities_[row] : Twist{};
                before_[row] = velocities_[row] = velocities_[row] + carried_[row];
            }
        });
        solve_joints();
        sweep(context_->kernels.solve_contacts, {velocities_.data(), true, 1});
    }
    // From here on, `before_` holds the velocities with which overlaps are undone. They move the bodies and are
    // then forgotten, so they add no energy.
    for_each_body([&](Body&, uint32_t row) {
        travel_[row] = travel_[row] + velocities_[row];
        before_[row] = {};
    });
    std::fill(before_.begin() + kFirstBodyRow + static_cast<ptrdiff_t>(group_.bodies.size()), before_.end(), Twist{});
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

void GroupSolver::store_bodies() {
    const StepPlan& plan = context_->plan;
    for_each_body([&](Body& body, uint32_t row) {
        const vec3 shift = linear_of(travel_[row]) * plan.substep() + linear_of(before_[row]) * plan.duration;
        const vec3 turn = angular_of(travel_[row]) * plan.substep() + angular_of(before_[row]) * plan.duration;
        finish_step(body, stop_before_tunnelling(body, shift, context_->bodies, context_->broad_phase),
                    {normalize(rotation_by(turn) * body.rotation), angular_of(velocities_[row])},
                    linear_of(velocities_[row]), plan);
    });
}

}  // namespace dewdrop::physics
