#include "physics/collision/broad_phase.hpp"

namespace dewdrop::physics {

void BroadPhase::note_membership(uint32_t index, const Body& body) {
    if (index >= boxes_.size()) {
        boxes_.resize(index + 1);
        marks_.resize(index + 1);
    }
    boxes_[index] = {};
    marks_[index] = Mark::none;
    (body.motion == Motion::fixed ? fixed_ : moving_).members_changed = true;
}

void BroadPhase::renew_box(uint32_t index, const Body& body, const StepPlan& plan) {
    constexpr float kSlackShare = 0.2f;  // Of the inner radius.
    constexpr float kStepsAhead = 2;
    const ShapeData& shape = *body.shape;
    const vec3 center(body.position);
    const float turn = std::min(length(body.angular_velocity) * plan.duration, 2.0f);
    const float rounding = 2 * std::numeric_limits<float>::epsilon() * max_component(abs(center));
    const vec3 motion = (body.velocity + body.force * (body.inverse_mass * plan.duration)) * plan.duration;

    Aabb needed = shape.bounds.moved({body.axes, center}).grown(turn * shape.spin_radius);
    const Aabb ball = Aabb::around(center, vec3(shape.outer_radius));
    needed = {glm::max(needed.min, ball.min), glm::min(needed.max, ball.max)};
    needed = needed.swept(motion).grown(contact_margin(shape.inner_radius, plan) + rounding);

    // A box left over from fast flight is renewed too, or it would keep needless pairs alive.
    const float slack = body.motion == Motion::fixed ? 0 : kSlackShare * shape.inner_radius;
    const Aabb loosest = needed.grown(4 * slack + 2 * kStepsAhead * length(motion));
    if (boxes_[index].contains(needed) && loosest.contains(boxes_[index])) return;
    boxes_[index] = needed.swept(motion * kStepsAhead).grown(slack);
    marks_[index] = Mark::moved_and_unfitted;
}

void BroadPhase::update(const Bodies& bodies, const StepPlan& plan, Team& team) {
    constexpr uint32_t kGrain = 128;
    team.for_each(bodies.size(), kGrain, [&](uint32_t begin, uint32_t end, uint32_t) {
        for (uint32_t index = begin; index < end; ++index) {
            if (bodies[index].is_active()) renew_box(index, bodies[index], plan);
        }
    });
    update_tree(fixed_, bodies);
    update_tree(moving_, bodies);
}

void BroadPhase::update_tree(Layer& layer, const Bodies& bodies) {
    constexpr size_t kChangesPerRebuild = 4;  // For each member.
    if (layer.members_changed) {
        layer.members.clear();
        for (uint32_t index = 0; index < bodies.size(); ++index) {
            const bool belongs = (bodies[index].motion == Motion::fixed) == (&layer == &fixed_);
            if (bodies.alive(index) && belongs) layer.members.push_back(index);
        }
    }
    const size_t changes_before = layer.changes;
    for (const uint32_t index : layer.members) {
        if (marks_[index] != Mark::moved_and_unfitted) continue;
        marks_[index] = Mark::moved;
        ++layer.changes;
    }
    if (layer.members_changed || layer.changes > kChangesPerRebuild * layer.members.size()) {
        layer.tree.build(boxes_, layer.members);
        layer.members_changed = false;
        layer.changes = 0;
    } else if (layer.changes != changes_before) {
        layer.tree.refit(boxes_);
    }
}

}  // namespace dewdrop::physics
