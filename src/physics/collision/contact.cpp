#include "physics/collision/contact.hpp"

#include "physics/collision/collide.hpp"

namespace dewdrop::physics {

namespace {

/// Each old impulse goes to the nearest new point of the likest manifold, so the load that the pair bears is kept even
/// where the features change.
void inherit_impulses(const Manifold& old, std::span<Manifold> fresh) {
    constexpr float kLikeNormal = 0.9f;
    const auto likeness = [&](const Manifold& manifold) { return dot(manifold.normal, old.normal); };
    Manifold& heir = *std::ranges::max_element(fresh, {}, likeness);
    if (likeness(heir) < kLikeNormal) return;
    heir.friction_impulse += old.friction_impulse;
    heir.twist_impulse += old.twist_impulse;
    for (const Manifold::Point& point : old.points) {
        if (point.impulse == 0) continue;
        std::ranges::min_element(heir.points, {}, [&](const Manifold::Point& other) {
            return length_squared(other.position - point.position);
        })->impulse += point.impulse;
    }
}

}  // namespace

Drift Pair::drift_now(const Body& a, const Body& b) const {
    return {a.axes * vec3((b.position - a.position) * glm::dmat3(a.axes) - found_offset),
            small_turn(b.rotation * conjugate(a.rotation * found_rotation))};
}

void Pair::update(const Body& a, const Body& b, const StepPlan& plan) {
    const dvec3 world_offset = b.position - a.position;
    const float tolerance = contact_tolerance(a, b);
    const float margin = contact_margin(std::min(a.thickness, b.thickness), plan);

    // Gravity is left out: the margin covers it, and a body at rest is not falling.
    const vec3 pushed = (b.force * b.inverse_mass - a.force * a.inverse_mass) * plan.duration;
    const vec3 motion = (b.velocity - a.velocity + pushed) * plan.duration;
    const float a_spin_radius = std::min(a.shape->spin_radius, length(vec3(world_offset)) + b.shape->outer_radius);
    const auto swing = [&](const Body& body, float radius) {
        return std::min(length(body.angular_velocity) * plan.duration, 1.0f) * radius;
    };
    const float turning = swing(a, a_spin_radius) + swing(b, b.shape->spin_radius);
    const bool is_slow = length(motion) + turning < margin / 4;

    if (reusable && is_slow) {
        drift = drift_now(a, b);
        // A stale point on a round shape would push it onward as it rolls.
        constexpr float kRoundShare = 0.01f;
        const bool rolls = a.shape->has_round_part || b.shape->has_round_part;
        if (length(drift.shift) + length(drift.turn) * b.shape->outer_radius < tolerance * (rolls ? kRoundShare : 1))
            return;
    }

    Patches patches;
    collide(*a.shape, {a.axes, vec3(-world_offset)}, *b.shape, {b.axes, vec3(0)}, {motion, margin + turning, tolerance},
            patches);
    FixedList<Manifold, kMaxPatches> fresh;
    for (const Patch& patch : patches) {
        fresh.push_back({patch.normal * a.axes, patch.lead, {}, vec3(0), 0});
        for (const PatchPoint& point : patch.points) {
            fresh.back().points.push_back({point.position * b.axes, point.gap, 0});
        }
    }
    if (!fresh.empty()) {
        for (const Manifold& old : manifolds) inherit_impulses(old, fresh);
    }
    manifolds.assign(fresh.begin(), fresh.end());
    found_offset = world_offset * glm::dmat3(a.axes);
    found_rotation = conjugate(a.rotation) * b.rotation;
    reusable = is_slow;
    drift = {};
}

}  // namespace dewdrop::physics
