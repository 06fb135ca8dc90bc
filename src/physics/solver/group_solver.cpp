#include "physics/solver/group_solver.hpp"

#include <numeric>

#include "physics/solver/integrate.hpp"

namespace dewdrop::physics {

namespace {

constexpr uint32_t kBatchGrain = 8;
constexpr uint32_t kBodyGrain = 128;
constexpr uint32_t kImpactSweeps = 2;
constexpr uint32_t kBounceSweeps = 4;
constexpr uint32_t kPartingSweeps = 2;
constexpr uint32_t kJointRounds = 2;

}  // namespace

void GroupSolver::solve(const Group& group, const SolverContext& context, Team& team) {
    group_ = group;
    context_ = &context;
    team_ = &team;
    arrange();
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
        for (uint32_t index = begin; index < end; ++index)
            work(context_->bodies[group_.bodies[index]], kFirstBodyRow + index);
    });
}

template <typename Work>
void GroupSolver::for_each_batch(const Work& work) {
    const std::span<const Pairs::Link> links = context_->pairs.links();
    const auto each_link = [&](uint32_t visit, const auto& action) {
        for (const Entry& entry : std::span(lanes_).subspan(visiting_order_[visit] * kLanes, kLanes)) {
            if (entry.link != kNoBody) action(links[entry.link], entry.manifold);
        }
    };
    team_->for_each(visiting_order_.size(), kBatchGrain, [&](uint32_t begin, uint32_t end, uint32_t) {
        for (uint32_t visit = begin; visit < end; ++visit) {
            // Pairs are asked for two batches ahead, and one ahead the manifolds that they point to.
            if (visit + 2 < end) {
                each_link(visit + 2, [&](const Pairs::Link& link, uint32_t) {
                    prefetch(&context_->pairs[link]);
                    prefetch(&context_->bodies[link.b], kBodyContactBytes);
                });
                each_link(visit + 1, [&](const Pairs::Link& link, uint32_t manifold) {
                    prefetch(&context_->pairs[link].manifolds[manifold]);
                });
            }
            if (visit + 1 < end) prefetch(&batches_[visiting_order_[visit + 1]]);
            work(visiting_order_[visit]);
        }
    });
}

template <typename Work>
void GroupSolver::for_each_lane(uint32_t batch, const Work& work) {
    const std::span<const Pairs::Link> links = context_->pairs.links();
    for (uint32_t index = batch * kLanes; index < (batch + 1) * kLanes; ++index) {
        const Entry& entry = lanes_[index];
        if (entry.link == kNoBody) continue;
        const Pairs::Link& link = links[entry.link];
        Pair& pair = context_->pairs[link];
        work(ContactLane{batches_[index / kLanes], index % kLanes},
             ManifoldInPlay{context_->bodies[link.a], context_->bodies[link.b], pair, pair.manifolds[entry.manifold]},
             context_->plan);
    }
}

void GroupSolver::sweep(decltype(Kernels::solve_contacts) kernel, ContactPass pass, uint32_t times) {
    for (uint32_t time = 0; time < times; ++time) {
        for (const Color& color : colors_) {
            pass.moves_a = color.moves_a;
            ContactBatch* batches = &batches_[color.first];
            team_->for_each(color.count, kBatchGrain, [=](uint32_t begin, uint32_t end, uint32_t) {
                kernel(batches + begin, end - begin, pass);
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

// Contacts with what cannot move come last, so that whatever error remains, nothing is pressed into the ground.
void GroupSolver::arrange() {
    const uint32_t dynamic_rows = kFirstBodyRow + group_.bodies.size();
    for (uint32_t index = 0; index < group_.bodies.size(); ++index) {
        context_->row_of_body[group_.bodies[index]] = kFirstBodyRow + index;
    }
    kinematic_bodies_.clear();
    for (int kind = 0; kind < 2; ++kind) {
        colorings_[kind].reset(dynamic_rows);
        colored_[kind].clear();
        cursors_[kind].clear();
    }
    const std::span<const Pairs::Link> links = context_->pairs.links();
    for (const uint32_t index : group_.links) {
        const Pairs::Link& link = links[index];
        const uint32_t a_row = row_of(link.a);
        const uint32_t b_row = context_->row_of_body[link.b];
        const int kind = a_row >= kFirstBodyRow && a_row < dynamic_rows ? 0 : 1;
        for (uint32_t manifold = 0; manifold < link.manifold_count; ++manifold) {
            const uint32_t color = colorings_[kind].add(kind == 0 ? a_row : b_row, b_row);
            if (color >= cursors_[kind].size()) cursors_[kind].resize(color + 1);
            ++cursors_[kind][color];
            colored_[kind].emplace_back(color, Entry{index, manifold, a_row, b_row});
        }
    }

    colors_.clear();
    uint32_t batch_count = 0;
    for (int kind = 0; kind < 2; ++kind) {
        for (uint32_t& cursor : cursors_[kind]) {
            colors_.push_back({batch_count, (cursor + kLanes - 1) / kLanes, kind == 0});
            cursor = batch_count * kLanes;
            batch_count += colors_.back().count;
        }
    }
    lanes_.assign(size_t{batch_count} * kLanes, {.a_row = kSpareRow});
    for (int kind = 0; kind < 2; ++kind) {
        for (const auto& [color, entry] : colored_[kind]) lanes_[cursors_[kind][color]++] = entry;
    }
    if (batch_count > batches_.size()) {
        batches_ = std::vector<ContactBatch>();
        batches_.resize(batch_count + batch_count / 16 + 4);
    }

    order_visits(batch_count);

    joints_.clear();
    for (const uint32_t index : group_.joints) {
        Joint& joint = context_->joints[index];
        const uint32_t a_row = row_of(joint.a);
        joints_.emplace_back(joint, context_->bodies, a_row, row_of(joint.b));
    }
}

void GroupSolver::order_visits(uint32_t batch_count) {
    visiting_order_.resize(batch_count);
    std::iota(visiting_order_.begin(), visiting_order_.end(), 0);
    std::ranges::sort(visiting_order_, {}, [&](uint32_t batch) { return lanes_[batch * kLanes].link; });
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
    for_each_batch([&](uint32_t index) {
        ContactBatch& batch = batches_[index] = {};
        for (uint32_t lane = 0; lane < kLanes; ++lane) {
            batch.a.row[lane] = lanes_[index * kLanes + lane].a_row;
            batch.b.row[lane] = lanes_[index * kLanes + lane].b_row;
        }
        for_each_lane(index, load_lane);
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
    for (uint32_t substep = 0; substep < plan.substeps; ++substep) {
        team_->for_each(velocities_.size() - kFirstBodyRow, 2 * kBodyGrain,
                        [&](uint32_t begin, uint32_t end, uint32_t) {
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
        for_each_batch([&](uint32_t batch) { for_each_lane(batch, work); });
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
