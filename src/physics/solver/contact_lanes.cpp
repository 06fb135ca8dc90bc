// Warm starting with one iteration a substep acts as a spring of stiffness 2 m / h^2, which no overlap that the solver
// is asked to undo may exceed without shaking tall stacks. So each contact is given a somewhat softer spring of its
// own, reached over a recovery time. The difference between the two is what damps the swaying of a stack.

#include "physics/solver/contact_lanes.hpp"

namespace dewdrop::physics {

namespace {

constexpr float kContactStiffness = 0.7f;      ///< As a share of the most that the substeps can hold.
constexpr float kContactRecoveryTime = 0.25f;  ///< Seconds.
constexpr float kMinBounceSpeed = 0.5f;        ///< m/s; slower impacts do not bounce, so that bouncing ends.
constexpr float kMaxPartingSpeed = 1;          ///< m/s.
constexpr float kPartingTime = 0.08f;          ///< Seconds in which a deep overlap falls to a third.
constexpr float kPlainlyParting = 0.2f;        ///< m/s.
constexpr float kOutOfPlay = 1e9f;             ///< A bias that no approach exceeds.

void put_vector(Lanes (&lanes)[3], uint32_t lane, const vec3& vector) {
    for (int axis = 0; axis < 3; ++axis) lanes[axis].lane[lane] = vector[axis];
}

vec3 take_vector(const Lanes (&lanes)[3], uint32_t lane) {
    return {lanes[0].lane[lane], lanes[1].lane[lane], lanes[2].lane[lane]};
}

void put_side(ContactBatch::Side& side, uint32_t lane, const Body& body, const vec3& arm) {
    const mat3& tensor = body.inverse_inertia;
    const float entries[6] = {tensor[0][0], tensor[0][1], tensor[0][2], tensor[1][1], tensor[1][2], tensor[2][2]};
    for (int entry = 0; entry < 6; ++entry) side.inverse_inertia[entry].lane[lane] = entries[entry];
    put_vector(side.inverse_mass, lane, body.mobility);
    put_vector(side.arm, lane, arm);
}

/// A manifold as the step begins, along the world's axes. Gaps and speeds are linear in a point's arm.
struct LiveManifold {
    vec3 normal;
    vec3 a_to_b;  ///< Between the centres of mass, at the moment of meeting.
    vec3 gap_slope;
    float gap_offset;
    vec3 speed_slope;
    float speed_offset;

    explicit LiveManifold(const ManifoldInPlay& contact)
        : LiveManifold(contact, contact.pair.drift_now(contact.a, contact.b)) {}
    LiveManifold(const ManifoldInPlay& contact, const Drift& drift)
        : normal(contact.a.axes * contact.manifold.normal),
          a_to_b(vec3(contact.b.position - contact.a.position) +
                 (contact.b.velocity - contact.a.velocity) * contact.manifold.lead_time),
          gap_slope(cross(normal, drift.turn)),
          gap_offset(dot(normal, drift.shift)),
          speed_slope(cross(normal, contact.a.angular_velocity - contact.b.angular_velocity)),
          speed_offset(dot(normal, contact.a.velocity_at(a_to_b) - contact.b.velocity)) {}

    float gap(const Manifold::Point& point, const vec3& arm) const {
        return point.gap + gap_offset + dot(gap_slope, arm);
    }
    float approach_speed(const vec3& arm) const { return speed_offset + dot(speed_slope, arm); }
};

/// The part of an overlap that is not the give of the contact's spring under its load, beyond what is negligible.
float excess_overlap(ContactLane lane, const ManifoldInPlay& contact, uint32_t point, float gap, const StepPlan& plan) {
    const float load = contact.manifold.points[point].force * plan.substep();
    const float give = lane.batch.softness.lane[lane.lane] * load * contact_recovery_time(plan);
    return -gap - give - contact_tolerance(contact.a, contact.b) / 2;
}

/// The highest speed at which a contact's spring parts its bodies, in m/s. It is all that an overlap can add to their
/// velocity; deeper overlaps are undone by moving them. A load would stop them again at once, so it allows more.
float max_spring_push(float load_acceleration) {
    constexpr float kUnloaded = 0.005f;
    constexpr float kLoaded = 0.05f;
    constexpr float kStoppingTime = 0.001f;
    return std::clamp(load_acceleration * kStoppingTime, kUnloaded, kLoaded);
}

void make_rigid_and_unloaded(ContactLane lane) {
    for (Lanes& impulse : lane.batch.impulse) impulse.lane[lane.lane] = 0;
    lane.batch.max_push.lane[lane.lane] = kHuge;
}

}  // namespace

float contact_recovery_time(const StepPlan& plan) {
    return std::max(kContactRecoveryTime, 4 * plan.duration);
}

float contact_softness_scale(const StepPlan& plan) {
    return plan.substep() / (2 * kContactStiffness * contact_recovery_time(plan));
}

void load_lane(ContactLane place, const ManifoldInPlay& contact, const StepPlan& plan) {
    auto& [batch, lane] = place;
    const auto& [a, b, pair, manifold] = contact;
    const LiveManifold live(contact);
    const float per_step = 1 / plan.duration;
    const float per_recovery = 1 / contact_recovery_time(plan);
    const float substep = plan.substep();
    const float mass = 1 / (a.inverse_mass + b.inverse_mass);
    const float near = contact_tolerance(a, b) * per_step;
    const float gain = std::abs(dot(plan.gravity, live.normal)) * plan.duration;

    // Friction acts where the load is expected to be.
    vec3 arms[kManifoldPoints];
    float weights[kManifoldPoints];
    vec3 center(0);
    float total_weight = 0;
    float load = 0;
    float old_load = 0;
    for (uint32_t index = 0; index < manifold.points.size(); ++index) {
        const Manifold::Point& point = manifold.points[index];
        arms[index] = b.axes * point.position;
        const float gap = live.gap(point, arms[index]);
        const float bias = gap * (gap > 0 ? per_step : per_recovery);
        // A falling body may arrive only thanks to the speed that it gains in this step.
        const float speed = live.approach_speed(arms[index]);
        const float excess_speed = speed + (speed > kMinBounceSpeed ? gain : 0) - std::max(bias, 0.0f);
        // A load that is plainly gone would be taken back before it was ever applied, which would be a pull.
        const float force = excess_speed > -kPlainlyParting ? point.force : 0;
        const float impulse = force * substep;
        const bool loaded = impulse > 0 || excess_speed > -near / 8;
        batch.bias[index].lane[lane] = bias;
        batch.impulse[index].lane[lane] = impulse;
        batch.point_mass[index].lane[lane] = 1;
        batch.block[index].lane[lane] = loaded ? 1 : 0;

        constexpr float kTiny = 1e-6f;
        const float weight = weights[index] =
            impulse + mass * (std::max(excess_speed, 0.0f) / kManifoldPoints + (loaded ? kTiny : kTiny * kTiny));
        center += arms[index] * weight;
        total_weight += weight;
        load += force;
        old_load += point.force;
    }
    center /= total_weight;

    const vec3 tangent = perpendicular(live.normal);
    const vec3 bitangent = cross(live.normal, tangent);
    float spread = 0;
    for (uint32_t index = 0; index < manifold.points.size(); ++index) {
        const glm::vec2 lever(dot(arms[index] - center, bitangent), dot(center - arms[index], tangent));
        batch.lever[index][0].lane[lane] = lever.x;
        batch.lever[index][1].lane[lane] = lever.y;
        spread += weights[index] * length(lever);
    }
    batch.twist_radius.lane[lane] = spread / total_weight;
    put_vector(batch.normal, lane, live.normal);
    put_vector(batch.tangent, lane, tangent);
    put_side(batch.b, lane, b, center);
    if (a.motion != Motion::fixed) put_side(batch.a, lane, a, center + live.a_to_b);
    batch.max_push.lane[lane] = max_spring_push(load / mass);
    batch.friction.lane[lane] = std::sqrt(a.friction * b.friction);
    const float kept = load < old_load ? substep * load / old_load : substep;
    batch.impulse[4].lane[lane] = dot(manifold.friction, tangent) * kept;
    batch.impulse[5].lane[lane] = dot(manifold.friction, bitangent) * kept;
    batch.impulse[6].lane[lane] = manifold.twist * kept;
}

Aftermath store_lane(ContactLane place, const ManifoldInPlay& contact, const StepPlan& plan) {
    auto& [batch, lane] = place;
    const auto& [a, b, pair, manifold] = contact;
    float load = 0;
    float load_before = 0;
    float least_bias = 0;
    for (uint32_t index = 0; index < kManifoldPoints; ++index) {
        load += batch.impulse[index].lane[lane];
        load_before += batch.saved_impulse[index].lane[lane];
        least_bias = std::min(least_bias, batch.bias[index].lane[lane]);
    }
    // An impact that is still under way must not be carried on as if it were a load: the stack beneath would spring
    // back. So what is kept may only double from step to step.
    constexpr float kFreeAcceleration = 40;  // m/s^2.
    const float allowed = 2 * load_before + kFreeAcceleration * plan.substep() / (a.inverse_mass + b.inverse_mass);
    const float kept = (load > allowed ? allowed / load : 1) / plan.substep();
    for (uint32_t index = 0; index < manifold.points.size(); ++index) {
        manifold.points[index].force = batch.impulse[index].lane[lane] * kept;
    }
    const vec3 tangent = take_vector(batch.tangent, lane);
    const vec3 bitangent = cross(take_vector(batch.normal, lane), tangent);
    manifold.friction = (tangent * batch.impulse[4].lane[lane] + bitangent * batch.impulse[5].lane[lane]) * kept;
    manifold.twist = batch.impulse[6].lane[lane] * kept;

    float& impact = batch.impact.lane[lane];
    impact = std::max(a.restitution, b.restitution) > 0 ? std::max(impact, load) : 0;
    bool bounces = false;
    if (impact > 0) {
        const LiveManifold live(contact);
        bounces = std::ranges::any_of(manifold.points, [&](const Manifold::Point& point) {
            return live.approach_speed(contact.b.axes * point.position) > kMinBounceSpeed;
        });
    }
    return {bounces, -least_bias * contact_recovery_time(plan) > contact_tolerance(a, b) / 2};
}

void aim_lane_at_bounce(ContactLane place, const ManifoldInPlay& contact, const StepPlan& plan) {
    auto& [batch, lane] = place;
    const auto& [a, b, pair, manifold] = contact;
    make_rigid_and_unloaded(place);
    for (Lanes& bias : batch.bias) bias.lane[lane] = kOutOfPlay;
    if (batch.impact.lane[lane] <= 0) return;

    const LiveManifold live(contact);
    const float acceleration = dot(a.acceleration(plan.gravity) - b.acceleration(plan.gravity), live.normal);
    for (uint32_t index = 0; index < manifold.points.size(); ++index) {
        const vec3 arm = b.axes * manifold.points[index].position;
        const float gap = std::max(live.gap(manifold.points[index], arm), 0.0f);
        const float speed = live.approach_speed(arm);
        if (speed <= kMinBounceSpeed || gap > (speed + std::max(acceleration, 0.0f) * plan.duration) * plan.duration)
            continue;
        const float speed_at_impact = std::sqrt(std::max(speed * speed + 2 * acceleration * gap, 0.0f));
        batch.bias[index].lane[lane] = -std::max(a.restitution, b.restitution) * speed_at_impact;
    }
}

void aim_lane_at_parting(ContactLane place, const ManifoldInPlay& contact, const StepPlan& plan) {
    auto& [batch, lane] = place;
    make_rigid_and_unloaded(place);
    batch.friction.lane[lane] = 0;
    const LiveManifold live(contact);
    for (uint32_t index = 0; index < contact.manifold.points.size(); ++index) {
        const Manifold::Point& point = contact.manifold.points[index];
        const vec3 arm = contact.b.axes * point.position;
        const float gap = live.gap(point, arm);
        const float excess = excess_overlap(place, contact, index, gap, plan);
        const float room = std::max(gap / plan.duration - std::max(live.approach_speed(arm), 0.0f), 0.0f);
        batch.bias[index].lane[lane] =
            excess > 0 ? -std::min(excess / std::max(kPartingTime, 2 * plan.duration), kMaxPartingSpeed) : room;
    }
}

}  // namespace dewdrop::physics
