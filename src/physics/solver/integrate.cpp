#include "physics/solver/integrate.hpp"

#include "physics/checks.hpp"

namespace dewdrop::physics {

void damp(Body& body, const StepPlan& plan) {
    if (body.linear_damping > 0) body.velocity /= 1 + body.linear_damping * plan.duration;
    if (body.angular_damping > 0) body.angular_velocity /= 1 + body.angular_damping * plan.duration;
}

void finish_step(Body& body, const vec3& displacement, const Spin& spin, const vec3& velocity, const StepPlan& plan) {
    body.previous_position = body.position;
    body.previous_rotation = body.rotation;
    body.position += dvec3(displacement);
    if (spin.rotation != body.rotation) body.set_rotation(spin.rotation);
    body.velocity = clamp_length(velocity, 2 * kMaxSpeed);
    body.angular_velocity = clamp_length(spin.angular_velocity, 2 * kMaxSpin);
    body.force = body.torque = vec3(0);
    body.just_placed = false;

    // The displacement counts too: it also holds the parting of overlaps.
    constexpr float kStillSpeed = 0.01f;  // m/s.
    const float radius = body.shape->outer_radius;
    const float speed =
        std::max(length(velocity), length(displacement) / plan.duration) + length(body.angular_velocity) * radius;
    body.still_time = speed < std::min(kStillSpeed, radius / 4) ? body.still_time + plan.duration : 0;
}

void fly(Body& body, const StepPlan& plan) {
    if (body.is_dynamic()) damp(body, plan);
    const vec3 gain = body.acceleration(plan.gravity) * plan.duration;
    body.angular_velocity += body.inverse_inertia * body.torque * plan.duration;
    finish_step(body, (body.velocity + gain / 2.0f) * plan.duration, tumble(body, plan.duration), body.velocity + gain,
                plan);
    // With nothing to rest on, a slow body is drifting, and must not be stopped by falling asleep.
    if (body.velocity != vec3(0) || body.angular_velocity != vec3(0)) body.still_time = 0;
}

vec3 stop_before_tunnelling(const Body& body, const vec3& displacement, const Bodies& bodies,
                            const BroadPhase& broad_phase) {
    const float radius = body.shape->inner_radius;
    const float path = length(displacement);
    if (path < radius / 2) return displacement;

    const dvec3 start = body.position + dvec3(body.axes * body.shape->inner_center);
    const vec3 direction = displacement / path;
    float free_path = path;
    const vec3 from(start);
    broad_phase.fixed_tree().query(Aabb::around(from, vec3(radius)).swept(displacement), [&](uint32_t index) {
        const Body& wall = bodies[index];
        if (!(body.layers & wall.collides_with) || !(wall.layers & body.collides_with)) return;
        RayProbe ray{vec3(start - wall.position) * wall.axes, direction * wall.axes, path + radius / 4};
        if (!wall.shape->cast(ray)) return;
        if (wall.shape->surface && wall.shape->surface->is_ground() && ray.normal.y < 0) return;
        const float steepness = std::max(-dot(ray.normal, ray.direction), 0.1f);
        free_path = std::min(free_path, std::max(ray.reach - radius / steepness, 0.0f));
    });
    return free_path < path ? direction * free_path : displacement;
}

}  // namespace dewdrop::physics
