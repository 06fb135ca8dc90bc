#include "io/scene_file/sections.hpp"

namespace dewdrop::scene_file {
namespace {

using physics::JointType;

constexpr std::string_view kJointTypeNames[] = {"ball", "hinge", "distance", "fixed", "slider"};
constexpr Range kHalfTurns{-180, 180};

/// A joint's position or speed. Angles are degrees in the file.
float read_travel(const Value& value, JointType type, const Range& range = {}) {
    const double number = value.number(range);
    return static_cast<float>(type == JointType::hinge ? glm::radians(number) : number);
}

physics::JointLimits read_limits(const Value& value, JointType type) {
    const bool is_angle = type == JointType::hinge || type == JointType::ball;
    const glm::vec2 range = is_angle ? glm::radians(value.vector<2>(kHalfTurns))
                                     : value.vector<2>(type == JointType::distance ? kNotNegative : Range{});
    if (range.x > range.y) value.fail("expected the lower limit first");
    return {range.x, range.y};
}

physics::JointMotor read_motor(const Value& table, JointType type) {
    physics::JointMotor motor;
    const Value speed = table["speed"], position = table["position"];
    table["max_force"].read(motor.max_force, kNotNegative);
    if (type == JointType::ball || type == JointType::fixed) {
        table.fail("a joint of type \"{}\" cannot have a motor; use \"hinge\", \"slider\" or \"distance\"",
                   kJointTypeNames[static_cast<size_t>(type)]);
    }
    if (!speed && !position) table.fail("a motor needs a speed or a position");
    if (speed) motor.speed = read_travel(speed, type, position ? kPositive : Range{});
    if (position) motor.position = read_travel(position, type, type == JointType::distance ? kNotNegative : Range{});
    return motor;
}

physics::JointSpring read_spring(const Value& table, JointType type) {
    physics::JointSpring spring;
    const Value stiffness = table["stiffness"], damping = table["damping"], rest = table["rest"];
    if (type == JointType::fixed)
        table.fail("a joint of type \"fixed\" cannot have a spring; use \"ball\", \"hinge\" or \"slider\"");
    if (!stiffness && !damping) table.fail("a spring needs a stiffness or a damping");
    if (rest && type == JointType::ball) rest.fail("a ball joint's spring rests as it starts");
    stiffness.read(spring.stiffness, kNotNegative);
    damping.read(spring.damping, kNotNegative);
    if (rest) spring.rest = read_travel(rest, type, type == JointType::distance ? kNotNegative : Range{});
    return spring;
}

SceneJoint read_one_joint(const Value& table) {
    SceneJoint joint;
    table["name"].read(joint.name);
    table["type"].read_choice(joint.type, kJointTypeNames);
    table["other"].read(joint.other);
    table["anchor"].read(joint.anchor);
    table["other_anchor"].read(joint.other_anchor);
    table["collide"].read(joint.collide);
    table["break_force"].read(joint.break_force, kPositive);
    table["break_torque"].read(joint.break_torque, kPositive);
    const Value axis = table["axis"], limits = table["limits"], cone = table["cone"], twist = table["twist"];
    const Value motor = table["motor"], spring = table["spring"];
    joint.object = table["object"].text();

    const JointType type = joint.type;
    const bool is_distance = type == JointType::distance,
               has_axis = type == JointType::hinge || type == JointType::slider;
    if ((cone || twist) && type != JointType::ball)
        (cone ? cone : twist).fail("only a joint of type \"ball\" has a cone and a twist");
    if (axis && !has_axis && !cone && !twist)
        axis.fail("only a joint of type \"hinge\" or \"slider\", or one with a cone or twist, has an axis");
    if (joint.other_anchor && !is_distance)
        table["other_anchor"].fail("only a joint of type \"distance\" has two anchors");
    if (is_distance && joint.other.empty() && !joint.other_anchor)
        table.fail("a distance joint needs other or other_anchor");
    if (limits && !has_axis && !is_distance)
        limits.fail(
            "only a joint of type \"hinge\", \"slider\" or \"distance\" has limits; a ball joint takes a cone and a "
            "twist");

    if (axis) joint.axis = axis.direction();
    if (limits) joint.limits = read_limits(limits, type);
    if (cone) joint.cone = static_cast<float>(glm::radians(cone.number({0, kHalfTurns.high})));
    if (twist) joint.twist = read_limits(twist, type);
    if (motor) joint.motor = read_motor(motor, type);
    if (spring) joint.spring = read_spring(spring, type);
    return joint;
}

}  // namespace

void read_joints(const Value& list, Assets& /*assets*/, Scene& scene) {
    for (const Value& table : list.items()) scene.joints.push_back(read_one_joint(table));
}

}  // namespace dewdrop::scene_file
