#include "scene/robot/joints.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "scene/name_list.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop {

RobotJoints::RobotJoints(const Model& model) : model_(model) {
    std::multimap<uint32_t, std::pair<uint32_t, Mimic>> by_leader;
    std::vector<uint32_t> known;
    for (uint32_t index = 0; index < model.nodes.size(); ++index) {
        const std::optional<RobotLink>& link = model.nodes[index].link;
        if (!link) continue;
        if (!link->joint.empty()) nodes_.emplace(link->joint, index);
        if (link->mimic) by_leader.emplace(link->mimic->leader, std::pair(index, *link->mimic));
        if (!link->mimic) known.push_back(index);
    }
    for (size_t next = 0; next < known.size(); ++next) {
        while (const auto follower = by_leader.extract(known[next])) {
            followers_.push_back(follower.mapped());
            known.push_back(follower.mapped().first);
        }
    }
    if (by_leader.empty()) return;
    fail("joint \"{}\" mimics joints that follow each other in a circle",
         model.nodes[by_leader.begin()->second.first].link.value_or(RobotLink()).joint);
}

bool RobotJoints::is_settable(const std::string& joint) const {
    if (!has(joint)) return false;
    const std::optional<RobotLink>& link = model_.nodes[nodes_.at(joint)].link;
    return link && link->motion != LinkMotion::fixed && !link->mimic;
}

std::string RobotJoints::settable_names() const {
    NameList names;
    for (const Node& node : model_.nodes) {
        if (node.link && is_settable(node.link->joint)) names.add(node.link->joint);
    }
    return names.text();
}

uint32_t RobotJoints::settable(const std::string& joint) const {
    if (is_settable(joint)) return nodes_.at(joint);
    if (nodes_.empty()) fail("there is no joint \"{}\": the model is not a robot, such as a URDF file holds", joint);
    if (!has(joint)) fail("there is no joint \"{}\"; those that can be set are {}", joint, settable_names());
    const std::optional<Mimic> mimic = model_.nodes[nodes_.at(joint)].link.value_or(RobotLink()).mimic;
    if (!mimic) fail("joint \"{}\" is fixed; those that can be set are {}", joint, settable_names());
    fail("joint \"{}\" mimics \"{}\"; set that one", joint,
         model_.nodes[mimic->leader].link.value_or(RobotLink()).joint);
}

Transform transform_at(const Node& node, const RobotLink& link, double value) {
    Transform transform = node.transform;
    const double change = value - link.value;
    if (link.motion == LinkMotion::sliding) transform.position += transform.rotation * (link.axis * change);
    if (link.motion == LinkMotion::turning) transform.rotation *= glm::angleAxis(glm::radians(change), link.axis);
    return transform;
}

std::string limits_text(const RobotLink& link) {
    return fmt::format("{:.5g} to {:.5g} {}", link.low, link.high,
                       link.motion == LinkMotion::sliding ? "metres" : "degrees");
}

bool is_past_limits(const RobotLink& link, double value) {
    const double rounding = link.motion == LinkMotion::sliding ? 1e-6 : 0.1;
    return value < link.low - rounding || value > link.high + rounding;
}

Model with_joints(Model model, const std::map<std::string, double>& values, const WarningHandler& on_warning) {
    validate(model);
    const RobotJoints joints(model);
    std::vector<double> all;
    all.reserve(model.nodes.size());
    for (const Node& node : model.nodes) all.push_back(node.link ? node.link->value : 0);
    for (const auto& [name, value] : values) {
        const uint32_t node = joints.settable(name);
        const RobotLink link = model.nodes[node].link.value_or(RobotLink());
        if (!std::isfinite(value)) fail("the value of joint \"{}\" is {}; expected a number", name, value);
        all[node] = value;
        if (!is_past_limits(link, value)) continue;
        warn(on_warning, "joint \"{}\" goes from {}, so it stops short of {:g}", name, limits_text(link), value);
        all[node] = std::clamp(value, link.low, link.high);
    }
    for (const auto& [node, mimic] : joints.followers())
        all[node] = mimic.multiplier * all[mimic.leader] + mimic.offset;
    for (size_t index = 0; index < all.size(); ++index) {
        Node& node = model.nodes[index];
        if (!node.link) continue;
        node.transform = transform_at(node, *node.link, all[index]);
        node.link->value = all[index];
    }
    return model;
}

}  // namespace dewdrop
