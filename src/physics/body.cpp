#include "physics/body.hpp"

#include <utility>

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
        fail("a mesh, height field or plane cannot be a dynamic body; use a convex hull or a compound");
    }
    if (settings.trigger) fail("a trigger cannot be a dynamic body; make it fixed or kinematic");
    if (!settings.mass) check_range("density", settings.density, 1e-3, 1e6, "kg/m^3");
    const float mass = settings.mass.value_or(settings.density * settings.shape.volume());
    check_range(settings.mass ? "mass" : "mass, from density and volume,", mass, kMinMass, kMaxMass, "kg");
    return mass;
}

/// For 1 kg.
PrincipalAxes checked_inertia(const mat3& tensor, float mass) {
    constexpr float kRounding = 1e-3f;
    constexpr float kMaxRatio = 1e7f;
    for (int axis = 0; axis < 3; ++axis) check_vector("a column of the inertia", tensor[axis], 1e24, "kg m^2");
    const float trace = tensor[0][0] + tensor[1][1] + tensor[2][2];
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(tensor[axis][(axis + 1) % 3] - tensor[(axis + 1) % 3][axis]) > kRounding * std::abs(trace))
            fail("the inertia is not symmetric; expected a tensor that equals its transpose");
    }
    const PrincipalAxes principal = principal_axes(glm::dmat3(tensor) / double{mass});
    const vec3 moments = principal.moments * mass;
    if (!(min_component(moments) * kMaxRatio > max_component(moments) && min_component(principal.moments) > 1e-12f)) {
        fail(
            "the inertia has principal moments of [{:g}, {:g}, {:g}] kg m^2; expected all above 0, and within {:g} "
            "times each other",
            moments.x, moments.y, moments.z, kMaxRatio);
    }
    return principal;
}

Shape balanced_shape(const BodySettings& settings, float mass) {
    if (settings.center_of_mass) check_vector("center_of_mass", *settings.center_of_mass, kMaxLength, "m");
    if (mass == 0 || (!settings.center_of_mass && !settings.inertia)) return settings.shape;
    const auto principal = settings.inertia ? std::optional(checked_inertia(*settings.inertia, mass)) : std::nullopt;
    return ShapeData::of(settings.shape).rebalanced(settings.center_of_mass, principal);
}

vec3 unlocked(const vec3& vector, const glm::bvec3& locks) {
    return mix(vector, vec3(0), locks);
}

/// Takes in the torque that keeps a body from turning about one of the world's axes.
void lock_turning(mat3& inverse_inertia, int axis) {
    const vec3 column = inverse_inertia[axis];
    if (column[axis] > 0) inverse_inertia -= outerProduct(column, column / column[axis]);
    for (int other = 0; other < 3; ++other) inverse_inertia[axis][other] = inverse_inertia[other][axis] = 0;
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
    body.mass = checked_mass(settings);
    body.shape_owner = balanced_shape(settings, body.mass);
    body.shape = &ShapeData::of(body.shape_owner);
    if (!body.shape->surface) body.thickness = body.shape->inner_radius;
    body.motion = settings.motion;
    body.is_trigger = settings.trigger;
    if (body.is_dynamic()) {
        body.locked = settings.locked;
        body.inverse_mass = 1 / body.mass;
        body.mobility = unlocked(vec3(body.inverse_mass), body.locked.position);
    }
    if (settings.motion != Motion::fixed) body.set_velocity(settings.velocity, settings.angular_velocity);
    body.friction = settings.friction;
    body.restitution = settings.restitution;
    body.linear_damping = settings.linear_damping;
    body.angular_damping = settings.angular_damping;
    body.layers = settings.layers;
    body.collides_with = settings.collides_with;
    body.place(checked_placement(settings.placement));
    return body;
}

bool Body::spins_steadily() const {
    return !is_dynamic() || any(locked.rotation) || is_isotropic(shape->principal.moments);
}

void Body::set_velocity(const vec3& linear, const vec3& angular) {
    velocity = unlocked(linear, locked.position);
    angular_velocity = unlocked(angular, locked.rotation);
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
    } else {
        const mat3 principal = mat3_cast(rotation * shape->principal.rotation);
        const mat3 scaled(principal[0] * inverse_moments.x, principal[1] * inverse_moments.y,
                          principal[2] * inverse_moments.z);
        inverse_inertia = scaled * transpose(principal);
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (locked.rotation[axis]) lock_turning(inverse_inertia, axis);
    }
}

Placement Body::placement(float blend) const {
    if (blend == 1 || (previous_position == position && previous_rotation == rotation))
        return {position - dvec3(axes * shape->center), rotation};
    const quat turned = slerp(previous_rotation, rotation, blend);
    return {mix(previous_position, position, double{blend}) - dvec3(turned * shape->center), turned};
}

void Bodies::rouse(uint32_t index) {
    if (index >= is_listed_.size()) is_listed_.resize(size());
    if (!std::exchange(is_listed_[index], true)) roused_.push_back(index);
}

void Bodies::wake(uint32_t index) {
    rouse(index);
    for (; (*this)[index].asleep; index = (*this)[index].next_asleep) {
        (*this)[index].asleep = false;
        (*this)[index].still_time = 0;
        rouse(index);
    }
}

void Bodies::admit_roused() {
    if (roused_.empty()) return;
    std::ranges::sort(roused_);
    const auto added = listed_.insert(listed_.end(), roused_.begin(), roused_.end());
    std::ranges::inplace_merge(listed_, added);
    roused_.clear();
}

bool Bodies::retire_resting() {
    return std::erase_if(listed_, [&](uint32_t index) {
               is_listed_[index] = (*this)[index].is_active();
               return !is_listed(index);
           }) > 0;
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
    if (body.spins_steadily()) {
        return {normalize(rotation_by(body.angular_velocity * seconds) * body.rotation), body.angular_velocity};
    }
    constexpr float kPieceTurn = 0.1f;  // Radians in one piece.
    constexpr float kMaxPieces = 64;
    const float pieces = std::min(std::ceil(length(body.angular_velocity) * seconds / kPieceTurn), kMaxPieces);
    const float piece = seconds / std::max(pieces, 1.0f);

    // Doubles, because rounding in floats would add up over the steps.
    const dvec3 inverse_moments = 1.0 / dvec3(principal.moments);
    const int most = largest_axis(vec3(inverse_moments));
    const int least =
        inverse_moments[(most + 1) % 3] < inverse_moments[(most + 2) % 3] ? (most + 1) % 3 : (most + 2) % 3;
    const double middle = inverse_moments[3 - most - least];
    const auto frame_of = [&](const quat& rotation) {
        return normalize(glm::dquat(rotation) * glm::dquat(principal.rotation));
    };
    glm::dquat frame = frame_of(body.rotation);
    const dvec3 momentum = frame * (conjugate(frame) * dvec3(body.angular_velocity) / inverse_moments);
    const auto turn_about = [&](int axis, double time) {
        vec3 turn(0);
        turn[axis] = static_cast<float>((conjugate(frame) * momentum)[axis] * (inverse_moments[axis] - middle) * time);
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
    return {rotation, frame * (conjugate(frame) * momentum * inverse_moments)};
}

}  // namespace dewdrop::physics
