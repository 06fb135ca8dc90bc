#include <array>
#include <map>
#include <set>
#include <sstream>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "core/fail.hpp"
#include "io/assimp/worker/far_coordinates.hpp"

namespace dewdrop {
namespace {

void set_numbers(pugi::xml_node element, std::span<const double> numbers) {
    element.text().set(fmt::format("{}", fmt::join(numbers, " ")).c_str());
}

/// Puts `element` inside a new node at `origin`, which floats hold exactly.
void move_into_node(pugi::xml_node element, const glm::dvec3& origin) {
    if (origin == glm::dvec3(0)) return;
    pugi::xml_node holder = element.parent().insert_child_after("node", element);
    holder.append_child("translate")
        .text()
        .set(fmt::format("{:.0f} {:.0f} {:.0f}", origin.x, origin.y, origin.z).c_str());
    holder.append_move(element);
}

glm::dvec3 localize_collada_mesh(const pugi::xml_node& mesh) {
    const std::string url =
        mesh.child("vertices").find_child_by_attribute("input", "semantic", "POSITION").attribute("source").value();
    const pugi::xml_node source = mesh.find_child_by_attribute("source", "id", url.substr(url.empty() ? 0 : 1).c_str());
    const pugi::xml_node accessor = source.child("technique_common").child("accessor"),
                         list = source.child("float_array");
    if (accessor.attribute("stride").as_int() != 3 || accessor.attribute("offset").as_int() != 0) return glm::dvec3(0);
    std::vector<double> coordinates = numbers_in(list.text().get());
    const glm::dvec3 origin = localize_positions(coordinates);
    if (origin != glm::dvec3(0)) set_numbers(list, coordinates);
    return origin;
}

/// Only a node's first transform is in its parent's space.
void localize_collada_node(const pugi::xml_node& node) {
    const pugi::xml_node first = node.select_node("matrix|translate|rotate|scale|lookat|skew").node();
    const bool is_matrix = std::string_view(first.name()) == "matrix";
    if (!is_matrix && std::string_view(first.name()) != "translate") return;
    std::vector<double> numbers = numbers_in(first.text().get());
    const auto along = [&](size_t axis) -> double& { return numbers.at(is_matrix ? 4 * axis + 3 : axis); };
    std::array position{along(0), along(1), along(2)};
    move_into_node(node, localize_positions(position));
    for (size_t axis = 0; axis < position.size(); ++axis) along(axis) = position[axis];
    set_numbers(first, numbers);
}

}  // namespace

std::string localize_collada(std::string_view xml) {
    pugi::xml_document document;
    if (const pugi::xml_parse_result result = document.load_buffer(xml.data(), xml.size()); !result)
        fail("it is damaged: {}", result.description());
    std::map<std::string, glm::dvec3> origins;
    for (const pugi::xpath_node& mesh : document.select_nodes("//geometry/mesh"))
        origins[std::string("#") + mesh.parent().attribute("id").value()] = localize_collada_mesh(mesh.node());

    // A clip replaces a node's transform, and a library's node is used without what is around it.
    std::set<std::string, std::less<>> animated;
    for (const pugi::xpath_node& channel : document.select_nodes("//channel")) {
        const std::string_view target = channel.node().attribute("target").value();
        animated.emplace(target.substr(0, target.find('/')));
    }
    for (const pugi::xpath_node& node : document.select_nodes("//visual_scene//node")) {
        if (!animated.contains(node.node().attribute("id").value())) localize_collada_node(node.node());
    }
    for (const pugi::xpath_node& instance : document.select_nodes("//node/instance_geometry")) {
        const auto found = origins.find(instance.node().attribute("url").value());
        if (found != origins.end()) move_into_node(instance.node(), found->second);
    }
    std::ostringstream out;
    document.save(out, "", pugi::format_raw);
    return std::move(out).str();
}

}  // namespace dewdrop
