#include "physics/collision/broad_phase.hpp"

#include <iterator>

namespace dewdrop::physics {

void BroadPhase::note_membership(uint32_t index, const Body& body) {
    if (index >= boxes_.size()) {
        boxes_.resize(index + 1);
        leaves_.resize(index + 1);
        has_moved_.resize(index + 1);
    }
    (body.motion == Motion::fixed ? fixed_ : moving_).members_changed = true;
}

void BroadPhase::renew_box(uint32_t index, const Body& body, const StepPlan& plan) {
    constexpr float kSlackShare = 0.2f;  // Of the inner radius.
    constexpr float kStepsAhead = 2;
    const ShapeData& shape = *body.shape;
    const vec3 center(body.position);
    const float turn = std::min(body.visible_turn(body.angular_velocity) * plan.duration, 2.0f);
    const vec3 motion = (body.velocity + body.force * body.mobility * plan.duration) * plan.duration;

    Aabb needed = shape.bounds.moved({body.axes, center}).grown(turn * shape.spin_radius);
    const Aabb ball = Aabb::around(center, vec3(shape.outer_radius));
    needed = {glm::max(needed.min, ball.min), glm::min(needed.max, ball.max)};
    needed = needed.swept(motion).grown(contact_margin(shape.inner_radius, plan) + rounding_at(center));

    // A box left over from fast flight is renewed too, or it would keep needless pairs alive.
    const float slack = body.motion == Motion::fixed ? 0 : kSlackShare * shape.inner_radius;
    const Aabb loosest = needed.grown(4 * slack + 2 * kStepsAhead * length(motion));
    if (boxes_[index].contains(needed) && loosest.contains(boxes_[index])) return;
    boxes_[index] = needed.swept(motion * kStepsAhead).grown(slack);
    has_moved_[index] = true;
}

void BroadPhase::update(const Bodies& bodies, const StepPlan& plan, Team& team) {
    constexpr uint32_t kGrain = 128;
    const std::span<const uint32_t> listed = bodies.listed();
    team.for_each(listed.size(), kGrain, [&](uint32_t begin, uint32_t end, uint32_t) {
        for (const uint32_t index : listed.subspan(begin, end - begin)) {
            if (!bodies.alive(index)) boxes_[index] = {};
            if (bodies[index].is_active()) renew_box(index, bodies[index], plan);
        }
    });
    std::ranges::copy_if(listed, std::back_inserter(moved_), [&](uint32_t index) { return has_moved(index); });
    update_tree(fixed_, bodies);
    update_tree(moving_, bodies);
}

void BroadPhase::clear_moved() {
    for (const uint32_t index : moved_) has_moved_[index] = false;
    moved_.clear();
}

void BroadPhase::update_tree(Layer& layer, const Bodies& bodies) {
    constexpr size_t kChangesPerRebuild = 4;  // For each member.
    constexpr size_t kMembersPerPath = 16;    // Refitting one path costs as much as refitting these in one pass.
    const auto belongs = [&](uint32_t index) {
        return bodies.alive(index) && (bodies[index].motion == Motion::fixed) == (&layer == &fixed_);
    };
    const size_t changes = std::ranges::count_if(moved_, belongs);
    layer.changes += changes;
    if (layer.members_changed || layer.changes > kChangesPerRebuild * layer.members) {
        std::vector<uint32_t> members;
        for (uint32_t index = 0; index < bodies.size(); ++index) {
            if (belongs(index)) members.push_back(index);
        }
        layer.tree.build(boxes_, members);
        layer.tree.find_leaves(leaves_);
        layer.members = members.size();
        layer.members_changed = false;
        layer.changes = 0;
    } else if (changes * kMembersPerPath > layer.members) {
        layer.tree.refit(boxes_);
    } else if (changes > 0) {
        for (const uint32_t index : moved_) {
            if (belongs(index)) layer.tree.refit(leaves_[index], boxes_[index]);
        }
    }
}

}  // namespace dewdrop::physics
