#include "io/scene_file/sections.hpp"

namespace dewdrop::scene_file {
namespace {

constexpr std::string_view kColliderNames[] = {"auto", "box", "hull", "hulls"};
constexpr std::string_view kJointTypeNames[] = {"ball", "hinge", "distance", "fixed"};
constexpr Range kStepRates{1, 100'000};

SceneJoint read_one_joint(const Value& table) {
    using physics::JointType;
    SceneJoint joint;
    if (const Value name = table["name"]) name.text();  // Only overrides use it.
    table["type"].read_choice(joint.type, kJointTypeNames);
    table["other"].read(joint.other);
    table["anchor"].read(joint.anchor);
    table["other_anchor"].read(joint.other_anchor);
    table["collide"].read(joint.collide);
    const Value axis = table["axis"], limits = table["limits"];
    joint.object = table["object"].text();

    const bool is_hinge = joint.type == JointType::hinge, is_distance = joint.type == JointType::distance;
    if (axis && !is_hinge) axis.fail("only a joint of type \"hinge\" has an axis");
    if (axis) joint.axis = axis.direction();
    if (joint.other_anchor && !is_distance)
        table["other_anchor"].fail("only a joint of type \"distance\" has two anchors");
    if (is_distance && joint.other.empty() && !joint.other_anchor)
        table.fail("a distance joint needs other or other_anchor");
    if (limits) {
        if (!is_hinge && !is_distance) limits.fail("only a joint of type \"hinge\" or \"distance\" has limits");
        const glm::vec2 range = is_hinge ? glm::radians(limits.vector<2>({-180, 180})) : limits.vector<2>(kNotNegative);
        if (range.x > range.y) limits.fail("expected the lower limit first");
        joint.limits = {range.x, range.y};
    }
    return joint;
}

}  // namespace

std::optional<RigidBody> read_body(const Value& table) {
    if (!table || (table.is_flag() && !table.flag())) return std::nullopt;
    RigidBody body;
    if (table.is_flag()) return body;
    table["mass"].read(body.mass, kNotNegative);
    table["density"].read(body.density, kPositive);
    table["friction"].read(body.friction, kNotNegative);
    table["restitution"].read(body.restitution, kFraction);
    table["velocity"].read(body.velocity);
    table["angular_velocity"].read(body.angular_velocity);
    body.angular_velocity = glm::radians(body.angular_velocity);
    table["linear_damping"].read(body.linear_damping, kNotNegative);
    table["angular_damping"].read(body.angular_damping, kNotNegative);
    table["collider"].read_choice(body.collider, kColliderNames);
    if (body.mass && table["density"]) table["density"].fail("give a mass or a density, not both");
    return body;
}

void read_physics(const Value& table, Assets& /*assets*/, Scene& scene) {
    physics::WorldSettings& settings = scene.physics;
    table["gravity"].read(settings.gravity);
    table["wind"].read(settings.wind);
    table["gusts"].read(settings.gusts, kFraction);
    table["rate"].read(settings.rate, kStepRates);
    table["substep_rate"].read(settings.substep_rate, kStepRates);
    table["sleep"].read(settings.sleep);
}

void read_joints(const Value& list, Assets& /*assets*/, Scene& scene) {
    for (const Value& table : list.items()) scene.joints.push_back(read_one_joint(table));
}

}  // namespace dewdrop::scene_file
