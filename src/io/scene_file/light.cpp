#include "io/scene_file/sections.hpp"

namespace dewdrop::scene_file {
namespace {

constexpr std::string_view kLightTypes[] = {"directional", "point", "spot", "rectangle", "disc"};

/// Each type takes only its own keys, so that a size is never silently ignored.
void read_light_size(const Value& table, Light& light) {
    if (light.type == LightType::directional) {
        table["angle"].read(light.angle, {0, 90});
    } else if (light.type == LightType::rectangle) {
        if (table["size"]) light.size = table["size"].vector_or_number<2>(kPositive);
        if (table["up"]) light.up = table["up"].direction();
    } else {
        if (light.type == LightType::disc) light.radius = 0.5f;
        table["radius"].read(light.radius, light.type == LightType::disc ? kPositive : kNotNegative);
    }
}

Light read_one_light(const Value& table) {
    Light light;
    table["type"].read_choice(light.type, kLightTypes);
    table["color"].read_color(light.color);
    table["intensity"].read(light.intensity, kNotNegative);
    table["position"].read(light.position);
    if (table["direction"]) light.direction = table["direction"].direction();
    table["range"].read(light.range, kNotNegative);
    table["outer_angle"].read(light.outer_angle, {0, 90, true});
    table["inner_angle"].read(light.inner_angle, {0, light.outer_angle});
    table["shadows"].read(light.shadows);

    if (const Value target = table["target"]) {
        const glm::dvec3 toward = target.vector<3>() - light.position;
        if (table["direction"]) target.fail("give a direction or a target, not both");
        if (glm::length(toward) == 0) target.fail("it is at the light's position");
        light.direction = glm::normalize(toward);
    }
    if (!table["type"] && table["position"])
        table["type"].fail("a light with a position needs \"point\" or \"spot\" here, or \"rectangle\" or \"disc\"");
    read_light_size(table, light);
    return light;
}

}  // namespace

void read_lights(const Value& list, Assets& /*assets*/, Scene& scene) {
    for (const Value& table : list.items()) {
        Light light = read_one_light(table);
        const std::vector<Transform> copies = read_copies(table, scene, light.position);
        LightGroup& group = scene.light_groups.emplace_back(
            LightGroup{.first = uint32_t(scene.lights.size()), .count = std::max<uint32_t>(copies.size(), 1)});
        table["name"].read(group.name);
        read_light_path(table, scene, group);
        if (copies.empty()) scene.lights.push_back(light);
        if (!copies.empty() && light.type == LightType::directional)
            table["type"].fail("a directional light has no copies; give it a type such as \"point\"");
        for (const Transform& copy : copies) {
            Light& placed = scene.lights.emplace_back(light);
            placed.position = copy.matrix() * glm::dvec4(light.position, 1);
            placed.direction = copy.rotation * glm::dvec3(light.direction);
            placed.up = copy.rotation * glm::dvec3(light.up);
        }
    }
}

}  // namespace dewdrop::scene_file
