#include <algorithm>

#include <dewdrop/shader.hpp>

#include "viewer/ui/panels.hpp"
#include "viewer/ui/widgets.hpp"

namespace dewdrop::viewer {
namespace {

bool edit_emission(glm::vec3& emission) {
    float strength = std::max({emission.r, emission.g, emission.b});
    glm::vec3 color = strength > 0 ? emission / strength : glm::vec3(1);
    bool changed = magnitude("Emission", strength);
    if (strength > 0) changed |= color_picker("Its colour", color);
    if (changed) emission = color * strength;
    return changed;
}

bool edit_surface(Material& material) {
    glm::vec3 color = material.color;
    bool changed = color_picker("Colour", color);
    material.color = {color, material.color.a};
    if (material.alpha_mode != AlphaMode::opaque) changed |= slider("Alpha", material.color.a, 0, 1);
    changed |= slider("Metallic", material.metallic, 0, 1);
    changed |= slider("Roughness", material.roughness, 0, 1);
    changed |= slider("Specular", material.specular, 0, 1);
    changed |= slider("Transmission", material.transmission, 0, 1);
    if (material.transmission > 0) changed |= magnitude("Thickness", material.thickness);
    if (material.transmission > 0 && material.thickness > 0) changed |= slider("Dispersion", material.dispersion, 0, 2);
    changed |= slider("IOR", material.ior, 1, 3);
    changed |= slider("Subsurface", material.subsurface, 0, 1);
    if (material.normal_texture.image) changed |= slider("Normal scale", material.normal_scale, 0, 4);
    return edit_emission(material.emission) || changed;
}

/// A finish's other fields are shown once it is there.
bool edit_finishes(Material& material) {
    bool changed = slider("Clearcoat", material.clearcoat, 0, 1);
    if (material.clearcoat > 0) changed |= slider("Coat roughness", material.clearcoat_roughness, 0, 1);
    changed |= color_picker("Sheen", material.sheen_color);
    if (material.sheen_color != glm::vec3(0)) changed |= slider("Sheen roughness", material.sheen_roughness, 0, 1);
    changed |= slider("Anisotropy", material.anisotropy, 0, 1);
    if (material.anisotropy > 0) changed |= slider("Grain angle", material.anisotropy_rotation, -180, 180, "%.0f°");
    changed |= slider("Iridescence", material.iridescence, 0, 1);
    if (material.iridescence > 0) {
        changed |= slider("Film IOR", material.iridescence_ior, 1, 3);
        changed |= slider("Film thickness", material.iridescence_thickness, 0, 1500, "%.0f nm");
    }
    changed |= slider("Translucency", material.diffuse_transmission, 0, 1);
    tooltip("diffuse_transmission");
    if (material.diffuse_transmission > 0)
        changed |= color_picker("Backlit colour", material.diffuse_transmission_color);
    return changed;
}

/// GLSL has no type for colours, so the name has to tell.
bool is_color(const ShaderParameter& parameter) {
    std::string name = parameter.name;
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    const auto mentions = [&](const char* word) { return name.find(word) != std::string::npos; };
    return parameter.type == ParameterType::vec3 && (mentions("color") || mentions("colour") || mentions("tint"));
}

bool edit_parameter(const ShaderParameter& parameter, glm::vec4& value) {
    const char* label = parameter.name.c_str();
    bool changed = false;
    if (is_color(parameter)) {
        glm::vec3 color = value;
        changed = color_picker(label, color);
        value = {color, value.w};
    } else if (parameter.type == ParameterType::boolean) {
        bool flag = value.x != 0;
        changed = ImGui::Checkbox(row(label).c_str(), &flag);
        value.x = flag;
    } else if (parameter.type == ParameterType::integer) {
        int number = static_cast<int>(value.x);
        changed = ImGui::DragInt(row(label).c_str(), &number, 0.1f);
        value.x = static_cast<float>(number);
    } else {
        const int components = 1 + static_cast<int>(parameter.type) - static_cast<int>(ParameterType::number);
        const float usual = glm::length(parameter.default_value);
        changed = ImGui::DragScalarN(row(label).c_str(), ImGuiDataType_Float, &value.x, components,
                                     (usual > 0 ? usual : 1) / 100, nullptr, nullptr, "%.3g",
                                     ImGuiSliderFlags_NoRoundToFormat);
    }
    return changed;
}

bool edit_parameters(Material& material) {
    if (!material.shader) return false;
    bool changed = false;
    ImGui::TextDisabled("%s", std::filesystem::path(material.shader->name).filename().c_str());
    ImGui::PushID("shader");
    for (const ShaderParameter& parameter : material.shader->parameters) {
        glm::vec4& value = material.parameters.try_emplace(parameter.name, parameter.default_value).first->second;
        changed |= edit_parameter(parameter, value);
    }
    ImGui::PopID();
    ImGui::Separator();
    return changed;
}

}  // namespace

void draw_material_editor(State& state) {
    const std::vector<NamedMaterial>& materials = state.request.scene->materials;
    if (materials.empty()) return ImGui::TextDisabled("There are none.");
    size_t& index = state.chosen_material = std::min(state.chosen_material, materials.size() - 1);
    chooser("Material", index, materials.size(), [&](size_t item) { return materials[item].label; });

    Edits::Materials& edits = state.request.edits.materials;
    const Material* own = materials[index].material.get();
    const bool is_edited = edits.contains(own);
    Material material = is_edited ? *edits[own] : *own;
    bool changed = edit_parameters(material);
    changed |= edit_surface(material);
    changed |= edit_finishes(material);
    changed |= ImGui::Checkbox("Shadow catcher", &material.shadow_catcher);
    if (changed) edits[own] = std::make_shared<const Material>(std::move(material));
    if (materials[index].tables.empty()) ImGui::TextDisabled("The scene file cannot hold changes to it.");
}

}  // namespace dewdrop::viewer
