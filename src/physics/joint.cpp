#include "physics/joint.hpp"

#include <numbers>

#include "core/fail.hpp"
#include "physics/checks.hpp"

namespace dewdrop::physics {

namespace {

constexpr double kMaxJointForce = 1e15;

std::string_view name_of(JointType type) {
    constexpr std::string_view kNames[] = {"ball", "hinge", "distance", "fixed", "slider"};
    return kNames[static_cast<size_t>(type)];
}

void check_limits(std::string_view owner, const JointLimits& limits, double largest, std::string_view unit) {
    check_range(fmt::format("the {}'s lower limit", owner), limits.min, -largest, largest, unit);
    check_range(fmt::format("the {}'s upper limit", owner), limits.max, limits.min, largest, unit);
}

/// `start` is the joint's position.
std::optional<JointLimits> checked_limits(const JointSettings& settings, float start) {
    const JointType type = settings.type;
    if (type != JointType::ball && (settings.cone || settings.twist))
        fail("the {} joint has a cone or twist, but only a ball joint can have them", name_of(type));
    if (settings.cone) check_range("the joint's cone", *settings.cone, 0, std::numbers::pi, "rad");
    if (settings.twist) check_limits("twist", *settings.twist, std::numbers::pi, "rad");
    if (type == JointType::distance) {
        if (!settings.limits && (settings.motor || settings.spring)) return std::nullopt;
        const JointLimits limits = settings.limits.value_or(JointLimits{start, start});
        check_range("the joint's least distance", limits.min, 0, kMaxLength, "m");
        check_range("the joint's greatest distance", limits.max, std::max<double>(limits.min, kMinLength), kMaxLength,
                    "m");
        return limits;
    }
    if (!settings.limits) return settings.twist;
    if (type == JointType::hinge) {
        check_limits("hinge", *settings.limits, std::numbers::pi, "rad");
    } else if (type == JointType::slider) {
        check_limits("slider", *settings.limits, kMaxLength, "m");
    } else {
        fail(
            "the {} joint has limits, but only a hinge, slider or distance joint can have them; a ball joint takes a "
            "cone and a twist",
            name_of(type));
    }
    return settings.limits;
}

JointSpring checked_spring(JointSpring spring, JointType type, float start) {
    if (type == JointType::fixed) fail("a fixed joint cannot have a spring; use a ball joint, a hinge or a slider");
    if (type == JointType::ball && spring.rest) fail("a ball joint's spring rests as it starts; leave out its rest");
    check_range("the spring's stiffness", spring.stiffness, 0, kMaxJointForce);
    check_range("the spring's damping", spring.damping, 0, kMaxJointForce);
    spring.rest = spring.rest.value_or(start);
    check_range("the spring's rest", *spring.rest, type == JointType::distance ? 0 : -kMaxLength, kMaxLength);
    return spring;
}

quat frame_along(const JointSettings& settings) {
    const bool has_axis =
        settings.type == JointType::hinge || settings.type == JointType::slider || settings.cone || settings.twist;
    if (!has_axis) return {1, 0, 0, 0};
    check_range(
        fmt::format("the length of the {}'s axis", settings.type == JointType::ball ? "joint" : name_of(settings.type)),
        length(settings.axis), 1e-6, 1e6);
    const vec3 axis = normalize(settings.axis);
    const vec3 side = perpendicular(axis);
    return quat_cast(mat3(axis, side, cross(axis, side)));
}

float checked_breaking(std::string_view name, const std::optional<float>& load, std::string_view unit) {
    if (load) check_range(name, *load, 1e-9, kMaxJointForce, unit);
    return load.value_or(kHuge);
}

}  // namespace

Joint Joint::from(const JointSettings& settings, const Body* a, const Body& b) {
    if (a == &b) fail("the joint has the same body at both ends; expected two, or one and the world");
    if (!b.is_dynamic() && !(a && a->is_dynamic())) fail("the joint has no dynamic body; expected at least one");
    const dvec3 a_anchor = settings.type == JointType::distance ? settings.other_anchor : settings.anchor;
    check_vector("the joint's anchor", settings.anchor, kMaxPosition, "m");
    check_vector("the joint's other_anchor", a_anchor, kMaxPosition, "m");
    const auto start = static_cast<float>(distance(settings.anchor, a_anchor));

    Joint joint{.type = settings.type,
                .excludes_collision = a && !settings.collide,
                .limits = checked_limits(settings, start),
                .cone = settings.cone,
                .break_force = checked_breaking("the joint's break_force", settings.break_force, "N"),
                .break_torque = checked_breaking("the joint's break_torque", settings.break_torque, "N m")};
    joint.set_motor(settings.motor);
    if (settings.spring) joint.spring = checked_spring(*settings.spring, settings.type, start);

    // Not without end, or a motor that is stalled would drive its body through what stops it.
    constexpr float kUsualAcceleration = 1e4f;
    const Body& heavier = a && a->mass > b.mass ? *a : b;
    joint.usual_max_force =
        kUsualAcceleration * heavier.mass * (settings.type == JointType::hinge ? heavier.shape->outer_radius : 1);

    const quat frame = frame_along(settings);
    const auto inverse_inertia_of = [&](const Body* body) {
        if (!body || !body->is_dynamic()) return 0.0f;
        if (settings.type != JointType::hinge) return body->inverse_mass;
        const vec3 axis = frame * vec3(1, 0, 0);
        const vec3 local = conjugate(body->rotation * body->shape->principal.rotation) * axis;
        return body->inverse_mass / (dot(local * local, body->shape->principal.moments) +
                                     length_squared(cross(vec3(settings.anchor - body->position), axis)));
    };
    joint.motor_inertia = 1 / (inverse_inertia_of(a) + inverse_inertia_of(&b));
    joint.a_anchor = a ? (a_anchor - a->position) * glm::dmat3(a->axes) : a_anchor;
    joint.b_anchor = vec3(settings.anchor - b.position) * b.axes;
    joint.a_frame = a ? conjugate(a->rotation) * frame : frame;
    joint.b_frame = conjugate(b.rotation) * frame;
    return joint;
}

void Joint::set_motor(const std::optional<JointMotor>& new_motor) {
    if (new_motor) {
        if (type == JointType::ball || type == JointType::fixed)
            fail("a {} joint cannot have a motor; use a hinge, a slider or a distance joint", name_of(type));
        const double fastest = type == JointType::hinge ? kMaxSpin : kMaxSpeed;
        check_range(new_motor->position ? "the motor's top speed" : "the motor's speed", new_motor->speed,
                    new_motor->position ? 0 : -fastest, fastest, type == JointType::hinge ? "rad/s" : "m/s");
        if (new_motor->position) {
            check_range("the motor's position", *new_motor->position, type == JointType::distance ? 0 : -kMaxLength,
                        kMaxLength);
        }
        if (new_motor->max_force) check_range("the motor's max_force", *new_motor->max_force, 0, kMaxJointForce);
    }
    if (!new_motor) goal.reset();
    motor = new_motor;
}

uint32_t Joints::add(const Joint& joint) {
    const uint32_t index = insert(joint);
    for (const uint32_t body : {joint.a, joint.b}) {
        if (body == kNoBody) continue;
        if (body >= of_body_.size()) of_body_.resize(body + 1);
        of_body_[body].push_back(index);
    }
    return index;
}

void Joints::remove(uint32_t index) {
    for (const uint32_t body : {(*this)[index].a, (*this)[index].b}) {
        if (body != kNoBody) std::erase(of_body_[body], index);
    }
    kill(index);
    recycle();
}

}  // namespace dewdrop::physics
