#include <glm/ext/matrix_transform.hpp>

#include <dewdrop/walker.hpp>

#include "scene/walker/skeleton.hpp"

namespace dewdrop {

Model make_walker() {
    using namespace walker;
    Model model{.skins = {Skin()}, .clips = make_clips()};
    std::vector<glm::vec3> places;
    const auto add_joint = [&](std::string name, std::optional<uint32_t> parent, const glm::vec3& place) {
        model.skins[0].joints.push_back(places.size());
        model.skins[0].inverse_binds.push_back(glm::translate(glm::mat4(1), -place));
        model.nodes.push_back({std::move(name), parent, {parent ? place - places[*parent] : place}});
        places.push_back(place);
    };
    add_joint("hips", std::nullopt, {0, kHipY, 0});
    add_joint("chest", hips, {0, kChestY, 0});
    add_joint("head", chest, {0, kNeckY, 0});
    for (const auto& [suffix, sign, offset] : kSides) {
        const std::string side = suffix;
        add_joint("arm" + side, chest, {sign * kArmX, kShoulderY, 0});
        add_joint("forearm" + side, arm + offset, {sign * kArmX, kElbowY, 0});
        add_joint("hand" + side, forearm + offset, {sign * kArmX, kWristY, 0});
        add_joint("thigh" + side, hips, {sign * kLegX, kHipY, 0});
        add_joint("shin" + side, thigh + offset, {sign * kLegX, kKneeY, 0});
        add_joint("foot" + side, shin + offset, {sign * kLegX, kAnkleY, 0});
    }
    const Part body{std::make_shared<const Mesh>(make_body()),
                    std::make_shared<const Material>(Material{.name = "walker", .color = glm::vec4(1)})};
    model.nodes.push_back({.name = "body", .parts = {body}, .skin = 0});
    return model;
}

}  // namespace dewdrop
