#include "sim/dynamics/grips.hpp"

#include <algorithm>

#include "core/fail.hpp"

namespace dewdrop {

std::optional<glm::dvec3> Grips::grab(const physics::World& world, const physics::Ray& ray) {
    const std::optional<physics::RayHit> hit = world.cast(ray);
    release(world);
    if (!hit) return std::nullopt;
    const physics::BodyState state = world.state(hit->body);
    if (state.mass == 0) return std::nullopt;
    held_ = {hit->body, glm::conjugate(state.placement.rotation) * glm::vec3(hit->point - state.placement.position)};
    drag(world, hit->point);
    return hit->point;
}

void Grips::drag(const physics::World& world, const glm::dvec3& target) {
    if (!std::isfinite(glm::length(target))) fail("the target of a drag must be finite");
    if (!held_.body) return;
    held_.target = target;
    history_[world.step_count()] = held_;
}

void Grips::release(const physics::World& world) {
    held_ = {};
    if (!history_.empty()) history_[world.step_count()] = held_;
}

void Grips::forget_from(uint64_t step) {
    history_.erase(history_.lower_bound(step), history_.end());
    // A drag that was under way then ends there.
    if (!history_.empty()) history_[step] = held_;
}

// A spring would have to be tuned to each body's size and mass. Setting the velocity suits any, and still leaves the
// last word to contacts and joints. The weight is borne at the point that is held, so the body dangles from it.
void Grips::pull(physics::World& world) const {
    constexpr double kEagerness = 15;  // The share of the way that is covered in a second.
    constexpr double kFastest = 30;    // m/s.
    constexpr double kSpinDamping = 6;
    const auto next = history_.upper_bound(world.step_count());
    if (next == history_.begin()) return;
    const Grip& grip = std::prev(next)->second;
    if (!world.contains(grip.body)) return;  // Nothing is held, or it was a controller's own and has gone.

    const physics::BodyState state = world.state(grip.body);
    const glm::dvec3 point = state.placement.position + glm::dvec3(state.placement.rotation * grip.point);
    glm::dvec3 velocity = (grip.target - point) * std::min(kEagerness, rate_ / 2);
    velocity *= kFastest / std::max(glm::length(velocity), kFastest);
    world.set_velocity(grip.body, velocity, glm::dvec3(state.angular_velocity) * std::exp(-kSpinDamping / rate_));
    world.add_force(grip.body, -state.mass * gravity_, point);
}

}  // namespace dewdrop
