#include "physics/solver/integrate.hpp"

#include "physics/checks.hpp"

namespace dewdrop::physics {

void begin_step(Body& body, const StepPlan& plan) {
    body.previous_position = body.position;
    body.previous_rotation = body.rotation;
    if (!body.is_dynamic()) return;
    if (body.linear_damping > 0) body.velocity /= 1 + body.linear_damping * plan.duration;
    if (body.angular_damping > 0) body.angular_velocity /= 1 + body.angular_damping * plan.duration;
}

void move(Body& body, const vec3& displacement, const Spin& spin, const vec3& velocity) {
    body.position += dvec3(displacement);
    if (spin.rotation != body.rotation) body.set_rotation(spin.rotation);
    body.velocity = clamp_length(velocity, 2 * kMaxSpeed);
    body.angular_velocity = clamp_length(spin.angular_velocity, 2 * kMaxSpin);
}

void calm_rocking(Body& body, const StepPlan& plan) {
    constexpr float kMemory = 2;     // Seconds.
    constexpr float kSlight = 0.1f;  // m/s.
    constexpr float kMostlyUndone = 0.4f;
    constexpr float kDamping = 80;  // Per second.
    if (body.shape->has_round_part || body.joint_count > 0) return;
    const float rate = length(body.angular_velocity);
    const float kept =
        std::max(rate * body.thickness, length(body.velocity)) < kSlight ? 1 / (1 + plan.duration / kMemory) : 0;
    body.recent_turn = (body.recent_turn + body.angular_velocity * plan.duration) * kept;
    body.recent_turning = (body.recent_turning + rate * plan.duration) * kept;
    if (length(body.recent_turn) >= kMostlyUndone * body.recent_turning) return;
    const float lost = 1 - 1 / (1 + kDamping * plan.duration);
    body.velocity -= clamp_length(body.velocity, rate * body.shape->outer_radius) * lost;
    body.angular_velocity *= 1 - lost;
}

void end_step(Body& body, const StepPlan& plan) {
    body.force = body.torque = vec3(0);
    body.just_placed = false;

    // The displacement counts too: it also holds the parting of overlaps.
    constexpr float kStillSpeed = 0.01f;  // m/s.
    const float radius = body.shape->outer_radius;
    // A needle that rolls is much slower than its length would suggest.
    const float sweep = std::min(
        length(body.angular_velocity) * radius,
        body.spins_steadily() ? kHuge : 2 * std::sqrt(spin_energy(body, {body.rotation, body.angular_velocity})));
    const float speed =
        std::max(length(body.velocity), length(vec3(body.position - body.previous_position)) / plan.duration) + sweep;
    // A twitch, as contacts change, sets it back only by as much as it moved.
    const float haste = speed / std::min(kStillSpeed, radius / 4);
    body.still_time = haste < 1 ? std::min(body.still_time + plan.duration, kStillTimeToSleep)
                                : std::max(body.still_time - haste * plan.duration, 0.0f);
}

void fly(Body& body, const StepPlan& plan) {
    begin_step(body, plan);
    const vec3 gain = body.acceleration(plan.gravity) * plan.duration;
    body.angular_velocity += body.inverse_inertia * body.torque * plan.duration;
    move(body, (body.velocity + gain / 2.0f) * plan.duration, tumble(body, plan.duration), body.velocity + gain);
    end_step(body, plan);
    // With nothing to rest on, a slow body is drifting, and must not be stopped by falling asleep.
    if (body.velocity != vec3(0) || body.angular_velocity != vec3(0)) body.still_time = 0;
}

float spin_energy(const Body& body, const Spin& spin) {
    const PrincipalAxes& principal = body.shape->principal;
    const vec3 local = conjugate(spin.rotation * principal.rotation) * spin.angular_velocity;
    return dot(local * local, principal.moments);
}

}  // namespace dewdrop::physics
