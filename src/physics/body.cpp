#include "physics/body.hpp"

#include "core/fail.hpp"
#include "physics/checks.hpp"

namespace dewdrop::physics {

namespace {

bool is_isotropic(const vec3& moments) {
    return max_component(moments) - min_component(moments) <= 1e-6f * moments.x;
}

float checked_mass(const BodySettings& settings) {
    constexpr double kMinMass = 1e-9;
    constexpr double kMaxMass = 1e12;
    if (settings.motion != Motion::dynamic) {
        if (settings.mass) check_range("mass", *settings.mass, 0, kMaxMass, "kg");
        return 0;
    }
    if (ShapeData::of(settings.shape).surface) {
        fail("a mesh or height field cannot be a dynamic body; use a convex hull or a compound");
    }
    if (!settings.mass) check_range("density", settings.density, 1e-3, 1e6, "kg/m^3");
    const float mass = settings.mass.value_or(settings.density * settings.shape.volume());
    check_range(settings.mass ? "mass" : "mass, from density and volume,", mass, kMinMass, kMaxMass, "kg");
    return mass;
}

}  // namespace

Body Body::from(const BodySettings& settings) {
    check_vector("velocity", settings.velocity, kMaxSpeed, "m/s");
    check_vector("angular_velocity", settings.angular_velocity, kMaxSpin, "rad/s");
    check_range("friction", settings.friction, 0, 100);
    check_range("restitution", settings.restitution, 0, 1);
    check_range("linear_damping", settings.linear_damping, 0, 1000, "per second");
    check_range("angular_damping", settings.angular_damping, 0, 1000, "per second");

    Body body;
    body.shape_owner = settings.shape;
    body.shape = &ShapeData::of(settings.shape);
    if (!body.shape->surface) body.thickness = body.shape->inner_radius;
    body.motion = settings.motion;
    body.mass = checked_mass(settings);
    body.inverse_mass = body.is_dynamic() ? 1 / body.mass : 0;
    if (settings.motion != Motion::fixed) {
        body.velocity = settings.velocity;
        body.angular_velocity = settings.angular_velocity;
    }
    body.friction = settings.friction;
    body.restitution = settings.restitution;
    body.linear_damping = settings.linear_damping;
    body.angular_damping = settings.angular_damping;
    body.layers = settings.layers;
    body.collides_with = settings.collides_with;
    body.place(checked_placement(settings.placement));
    return body;
}

void Body::place(const Placement& placement) {
    set_rotation(placement.rotation);
    previous_position = position = placement.position + dvec3(axes * shape->center);
    previous_rotation = rotation;
    just_placed = true;
}

void Body::set_rotation(const quat& turned) {
    rotation = turned;
    axes = mat3_cast(rotation);
    if (!is_dynamic()) return;
    const vec3 inverse_moments = inverse_mass / shape->principal.moments;
    if (is_isotropic(inverse_moments)) {
        inverse_inertia = mat3(inverse_moments.x);
        return;
    }
    const mat3 principal = mat3_cast(rotation * shape->principal.rotation);
    const mat3 scaled(principal[0] * inverse_moments.x, principal[1] * inverse_moments.y,
                      principal[2] * inverse_moments.z);
    inverse_inertia = scaled * transpose(principal);
}

Placement Body::placement(float blend) const {
    if (blend == 1 || (previous_position == position && previous_rotation == rotation))
        return {position - dvec3(axes * shape->center), rotation};
    const quat turned = slerp(previous_rotation, rotation, blend);
    return {mix(previous_position, position, double{blend}) - dvec3(turned * shape->center), turned};
}

void wake(Bodies& bodies, uint32_t index) {
    for (Body* body = &bodies[index]; body->asleep; body = &bodies[body->next_asleep]) {
        body->asleep = false;
        body->still_time = 0;
    }
}

float contact_margin(float inner_radius, const StepPlan& plan) {
    constexpr float kWidest = 0.02f;
    constexpr float kShareOfRadius = 0.1f;
    return std::min(kWidest, kShareOfRadius * inner_radius) + length(plan.gravity) * plan.duration * plan.duration;
}

// The energy splits into a part that turns the body about its momentum and two that turn it about its axes of least
// and greatest inertia. Each can be followed exactly, and none changes the momentum.
Spin tumble(const Body& body, float seconds) {
    const PrincipalAxes& principal = body.shape->principal;
    if (body.angular_velocity == vec3(0)) return {body.rotation, vec3(0)};
    if (!body.is_dynamic() || is_isotropic(principal.moments)) {
        return {normalize(rotation_by(body.angular_velocity * seconds) * body.rotation), body.angular_velocity};
    }
    constexpr float kMaxTurn = 0.1f;  // Radians in one piece.
    constexpr float kMaxPieces = 64;
    const float pieces = std::min(std::ceil(length(body.angular_velocity) * seconds / kMaxTurn), kMaxPieces);
    const float piece = seconds / std::max(pieces, 1.0f);

    // Doubles, because rounding in floats would add up over the steps.
    const dvec3 ease = 1.0 / dvec3(principal.moments);
    const int most = largest_axis(vec3(ease));
    const int least = ease[(most + 1) % 3] < ease[(most + 2) % 3] ? (most + 1) % 3 : (most + 2) % 3;
    const double middle = ease[3 - most - least];
    const auto frame_of = [&](const quat& rotation) {
        return normalize(glm::dquat(rotation) * glm::dquat(principal.rotation));
    };
    glm::dquat frame = frame_of(body.rotation);
    const dvec3 momentum = frame * (conjugate(frame) * dvec3(body.angular_velocity) / ease);
    const auto turn_about = [&](int axis, double time) {
        vec3 turn(0);
        turn[axis] = static_cast<float>((conjugate(frame) * momentum)[axis] * (ease[axis] - middle) * time);
        frame = frame * glm::dquat(rotation_by(turn));
    };
    for (int done = 0; done < static_cast<int>(pieces); ++done) {
        turn_about(least, piece / 2);
        turn_about(most, piece);
        turn_about(least, piece / 2);
    }
    frame = glm::dquat(rotation_by(vec3(momentum * (middle * seconds)))) * frame;
    const quat rotation(normalize(frame * conjugate(glm::dquat(principal.rotation))));
    frame = frame_of(rotation);
    return {rotation, frame * (conjugate(frame) * momentum * ease)};
}

}  // namespace dewdrop::physics
