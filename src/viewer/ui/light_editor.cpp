#include <algorithm>

#include <fmt/core.h>

#include "viewer/editing/scene_keys.hpp"
#include "viewer/ui/panels.hpp"
#include "viewer/ui/widgets.hpp"

namespace dewdrop::viewer {
namespace {

constexpr float kSmallestSize = 1e-4f;  ///< Metres. A scene file refuses a rectangle or a disc of no size.

/// As the place in the sky that the light comes from.
bool edit_direction(glm::vec3& direction) {
    float heading = glm::degrees(std::atan2(-direction.x, -direction.z));
    float height = glm::degrees(std::asin(std::clamp(-direction.y, -1.0f, 1.0f)));
    const bool was_turned = slider("Heading", heading, -180, 180, "%.0f°");
    // At the poles the heading would be lost.
    if (!slider("Elevation", height, -89.9f, 89.9f, "%.0f°") && !was_turned) return false;
    const glm::vec2 angles = glm::radians(glm::vec2(heading, height));
    direction = -glm::vec3(std::sin(angles.x) * std::cos(angles.y), std::sin(angles.y),
                           std::cos(angles.x) * std::cos(angles.y));
    return true;
}

bool edit_light(Light& light, float metres_per_pixel) {
    bool changed = color_picker("Colour", light.color);
    changed |= magnitude("Intensity", light.intensity);
    if (light.type != LightType::point) changed |= edit_direction(light.direction);
    if (light.type != LightType::directional) {
        changed |= ImGui::DragScalarN(row("Position").c_str(), ImGuiDataType_Double, &light.position.x, 3,
                                      metres_per_pixel, nullptr, nullptr, "%.2f", ImGuiSliderFlags_NoRoundToFormat);
        changed |= magnitude("Range", light.range);
        tooltip("Metres; 0 is endless");
    }
    if (light.type == LightType::directional) {
        changed |= slider("Angle", light.angle, 0, 90, "%.1f°");
    } else if (light.type == LightType::rectangle) {
        changed |= magnitude("Width", light.size.x, kSmallestSize);
        changed |= magnitude("Height", light.size.y, kSmallestSize);
    } else {
        changed |= magnitude("Radius", light.radius);
        if (light.type == LightType::disc) light.radius = std::max(light.radius, kSmallestSize);
    }
    if (light.type == LightType::spot) {
        changed |= slider("Outer angle", light.outer_angle, 1, 90, "%.0f°");
        changed |= slider("Inner angle", light.inner_angle, 0, light.outer_angle, "%.0f°");
        light.inner_angle = std::min(light.inner_angle, light.outer_angle);
    }
    return ImGui::Checkbox("Shadows", &light.shadows) || changed;
}

}  // namespace

void draw_light_editor(State& state) {
    const std::vector<Light>& lights = state.drawn.snapshot.lights;
    if (lights.empty() || state.drawn.scene != state.request.scene) return ImGui::TextDisabled("There are none.");
    size_t& index = state.chosen_light = std::min(state.chosen_light, lights.size() - 1);
    chooser("Light", index, lights.size(), [&](size_t item) {
        constexpr std::array kTypeNames{"directional", "point", "spot", "rectangle", "disc"};
        const std::vector<LightGroup>& groups = state.request.scene->data.light_groups;
        const auto group =
            std::ranges::find_if(groups, [&](const LightGroup& own) { return item - own.first < own.count; });
        const std::string name = group == groups.end() || group->name.empty() ? std::to_string(item) : group->name;
        return fmt::format("{}: {}", name, kTypeNames.at(static_cast<size_t>(lights[item].type)));
    });

    auto& edits = state.request.edits.lights;
    const bool is_edited = edits.contains(index);
    LightEdit edit = is_edited ? edits[index] : LightEdit{lights[index], lights[index]};
    if (edit_light(edit.after, static_cast<float>(state.navigator.camera().convergence / 500))) edits[index] = edit;
    if (!table_of_light(*state.request.scene, index)) ImGui::TextDisabled("The scene file cannot hold changes to it.");
}

}  // namespace dewdrop::viewer
