#include "io/gltf/robot_links.hpp"

#include <array>
#include <cmath>

#include "io/gltf/readers.hpp"

namespace dewdrop::gltf {
namespace {

constexpr const char* kLinkKey = "dewdrop_link";
constexpr std::array<std::string_view, 3> kMotionNames{"fixed", "turning", "sliding"};

}  // namespace

void write_link(const RobotLink& link, JsonValue& node) {
    JsonValue& json = node["extras"][kLinkKey] = {{"joint", link.joint},
                                                  {"motion", kMotionNames.at(size_t(link.motion))},
                                                  {"axis", {link.axis.x, link.axis.y, link.axis.z}},
                                                  {"value", link.value}};
    if (std::isfinite(link.low)) json["low"] = link.low;
    if (std::isfinite(link.high)) json["high"] = link.high;
    if (const std::optional<Mimic>& mimic = link.mimic)
        json["mimic"] = {{"leader", mimic->leader}, {"multiplier", mimic->multiplier}, {"offset", mimic->offset}};
}

void read_links(const Json& nodes, std::span<const uint32_t> node_indices, Model& model) {
    for (size_t index = 0; index < nodes.size(); ++index) {
        const Json extras = nodes.item(index)["extras"];
        if (!extras.has(kLinkKey)) continue;
        const Json json = extras[kLinkKey];
        RobotLink link{std::string(json["joint"].text(""))};
        link.motion = read_choice<LinkMotion>(json["motion"], kMotionNames);
        link.axis = json["axis"].vector(link.axis);
        link.value = json["value"].number(0);
        link.low = json["low"].number(link.low);
        link.high = json["high"].number(link.high);
        if (const Json mimic = json["mimic"]) {
            link.mimic = {node_indices[mimic["leader"].index_into(nodes)], mimic["multiplier"].number(1),
                          mimic["offset"].number(0)};
        }
        model.nodes[node_indices[index]].link = link;
    }
}

}  // namespace dewdrop::gltf
