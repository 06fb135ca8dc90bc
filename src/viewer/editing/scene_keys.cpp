#include "viewer/editing/scene_keys.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include <dewdrop/shader.hpp>

namespace dewdrop::viewer {
namespace {

/// Enough for a micrometre, and no digits that only rounding made.
std::string toml_of(double number) {
    return std::abs(number) >= 1 || std::abs(number) < 1e-12 ? fmt::format("{}", std::round(number * 1e6) / 1e6 + 0.0)
                                                             : fmt::format("{:.6g}", number);
}

std::string toml_of(float number) {
    return fmt::format("{:.6g}", number);
}

std::string toml_of(bool flag) {
    return flag ? "true" : "false";
}

template <glm::length_t kLength, typename Number>
std::string toml_of(const glm::vec<kLength, Number>& vector, int count = kLength) {
    std::string list;
    for (int index = 0; index < count; ++index) list += (index == 0 ? "[" : ", ") + toml_of(vector[index]);
    return list + "]";
}

/// Sets the keys of one table whose values differ between two structs.
template <typename Struct>
struct Changes {
    template <typename Field>
    bool write(const char* key, Field Struct::*field) const {
        if (before.*field == after.*field) return false;
        text.set(table + "." + key, toml_of(after.*field));
        return true;
    }

    const Struct& before;
    const Struct& after;
    std::string table;
    SceneText& text;
};

void write_light(const Changes<Light>& changes) {
    changes.write("color", &Light::color);
    changes.write("intensity", &Light::intensity);
    changes.write("range", &Light::range);
    changes.write("angle", &Light::angle);
    changes.write("size", &Light::size);
    changes.write("radius", &Light::radius);
    changes.write("outer_angle", &Light::outer_angle);
    changes.write("inner_angle", &Light::inner_angle);
    changes.write("shadows", &Light::shadows);
    const bool has_moved = changes.write("position", &Light::position);
    if (has_moved) changes.text.erase(changes.table + ".on_terrain");
    // It was seen to move without turning.
    if (changes.before.direction == changes.after.direction &&
        (!has_moved || changes.text.numbers(changes.table + ".target").empty()))
        return;
    changes.text.erase(changes.table + ".target");
    changes.text.set(changes.table + ".direction", toml_of(changes.after.direction));
}

void write_parameters(const Changes<Material>& changes) {
    for (const ShaderParameter& parameter : changes.after.shader->parameters) {
        const auto value_in = [&](const Material& material) {
            const auto found = material.parameters.find(parameter.name);
            return found == material.parameters.end() ? parameter.default_value : found->second;
        };
        const glm::vec4 value = value_in(changes.after);
        if (value == value_in(changes.before)) continue;
        const int components = 1 + static_cast<int>(parameter.type) - static_cast<int>(ParameterType::number);
        // They go beside the shader, which may be that of the whole object.
        const bool has_shader = changes.text.string(changes.table + ".shader").has_value();
        const std::string table =
            has_shader ? changes.table : changes.table.substr(0, changes.table.find(".material")) + ".material";
        changes.text.set(table + ".parameters." + parameter.name, parameter.type == ParameterType::boolean
                                                                      ? toml_of(value.x != 0)
                                                                  : components > 1 ? toml_of(value, components)
                                                                                   : toml_of(value.x));
    }
}

/// A `glossiness` stands for three keys, and may not be given beside any of them.
void replace_glossiness(const Changes<Material>& changes) {
    const auto& [before, after, table, text] = changes;
    if (std::tie(before.roughness, before.metallic, before.ior) ==
            std::tie(after.roughness, after.metallic, after.ior) ||
        !text.has(table + ".glossiness"))
        return;
    text.erase(table + ".glossiness");
    text.set(table + ".roughness", toml_of(after.roughness));
    text.set(table + ".metallic", toml_of(after.metallic));
    text.set(table + ".ior", toml_of(after.ior));
    text.set(table + ".specular_color", toml_of(after.specular_color));
}

void write_material(const Changes<Material>& changes) {
    replace_glossiness(changes);
    using Number = std::pair<const char*, float Material::*>;
    for (const auto& [key, field] : {Number("metallic", &Material::metallic),
                                     {"roughness", &Material::roughness},
                                     {"specular", &Material::specular},
                                     {"transmission", &Material::transmission},
                                     {"thickness", &Material::thickness},
                                     {"dispersion", &Material::dispersion},
                                     {"ior", &Material::ior},
                                     {"subsurface", &Material::subsurface},
                                     {"normal_scale", &Material::normal_scale},
                                     {"clearcoat", &Material::clearcoat},
                                     {"clearcoat_roughness", &Material::clearcoat_roughness},
                                     {"sheen_roughness", &Material::sheen_roughness},
                                     {"anisotropy", &Material::anisotropy},
                                     {"anisotropy_rotation", &Material::anisotropy_rotation},
                                     {"iridescence", &Material::iridescence},
                                     {"iridescence_ior", &Material::iridescence_ior},
                                     {"iridescence_thickness", &Material::iridescence_thickness},
                                     {"diffuse_transmission", &Material::diffuse_transmission}})
        changes.write(key, field);
    changes.write("emission", &Material::emission);
    changes.write("sheen_color", &Material::sheen_color);
    changes.write("diffuse_transmission_color", &Material::diffuse_transmission_color);
    changes.write("shadow_catcher", &Material::shadow_catcher);
    const glm::vec4 color = changes.after.color;
    if (color != changes.before.color) {
        const bool has_alpha = changes.after.alpha_mode != AlphaMode::opaque;
        changes.text.set(changes.table + ".color", toml_of(glm::min(color, 1.0f), has_alpha ? 4 : 3));
        if (has_alpha) changes.text.erase(changes.table + ".alpha");
    }
    if (changes.after.shader) write_parameters(changes);
}

void write_object(const LoadedScene& scene, const Changes<Transform>& changes, const Transform& loaded) {
    const auto& [before, after, table, text] = changes;
    if (before.position != after.position) {
        // The file's may be above the terrain, or the middle of a scattering.
        const std::vector<double> typed = scene.text.numbers(table + ".position");
        const glm::dvec3 start = typed.size() == 3 ? glm::dvec3(typed[0], typed[1], typed[2]) : glm::dvec3(0);
        text.set(table + ".position", toml_of(start + after.position - loaded.position));
    }
    if (before.rotation != after.rotation) text.set(table + ".rotation", toml_of(degrees_of(after.rotation)));
    const bool is_uniform = after.scale == glm::dvec3(after.scale.x);
    if (before.scale != after.scale)
        text.set(table + ".scale", is_uniform ? toml_of(after.scale.x) : toml_of(after.scale));
}

}  // namespace

glm::dvec3 degrees_of(const glm::dquat& rotation) {
    const glm::dmat3 axes = mat3_cast(rotation);
    const double across = std::hypot(axes[0].x, axes[0].y), about_y = std::atan2(-axes[0].z, across);
    // At a quarter turn about Y, the other two are one.
    if (across < 1e-9) return degrees(glm::dvec3(std::atan2(-axes[2].y, axes[1].y), about_y, 0));
    const glm::dvec3 angles =
        degrees(glm::dvec3(std::atan2(axes[1].z, axes[2].z), about_y, std::atan2(axes[0].y, axes[0].x)));
    // A turn of 120 about Y reads better than 180, 60 and 180.
    const glm::dvec3 other(std::remainder(angles.x + 180, 360), std::remainder(180 - angles.y, 360),
                           std::remainder(angles.z + 180, 360));
    return length(other) < length(angles) ? other : angles;
}

std::string in_quotes(std::string_view text) {
    std::string result = "\"";
    for (const unsigned char letter : text)
        result += letter < ' ' || letter == '"' || letter == '\\' || letter == 0x7f ? fmt::format("\\u{:04x}", letter)
                                                                                    : std::string(1, char(letter));
    return result + '"';
}

std::optional<std::string> table_of_light(const LoadedScene& scene, size_t light) {
    const std::vector<LightGroup>& groups = scene.data.light_groups;
    const auto group = std::ranges::find(groups, light, &LightGroup::first);
    const bool has_sun = std::ranges::count(scene.data.lights, LightType::directional, &Light::type) > 0;
    const bool is_skys_own = scene.sky > 0 && !has_sun && light == scene.data.lights.size() &&
                             std::ranges::count(scene.opening.lights, LightType::directional, &Light::type) == 1 &&
                             scene.opening.lights.at(light).type == LightType::directional;
    if (!is_skys_own && (group == groups.end() || group->count > 1)) return std::nullopt;
    return fmt::format("light.{}", group - groups.begin());
}

std::string table_of_camera(const SceneText& text, size_t camera) {
    const std::string entry = fmt::format("camera.{}", camera);
    return text.has(entry) ? entry : "camera";
}

void write_camera(const Camera& camera, const glm::dvec3& target, const std::string& table, SceneText& text) {
    for (const char* key : {"rotation", "attach", "on_terrain", "orbit", "path", "node", "up", "focus"})
        text.erase(table + "." + key);
    text.set(table + ".position", toml_of(camera.position));
    text.set(table + ".target", toml_of(target));
    if (camera.ortho_height > 0) {
        text.set(table + ".ortho_height", toml_of(camera.ortho_height));
    } else if (!camera.intrinsics && camera.projection != Projection::equirectangular) {
        text.erase(table + ".ortho_height");
        text.set(table + ".fov", toml_of(camera.fov));
    }
    if (camera.f_number == 0) return text.erase(table + ".f_number");
    text.set(table + ".f_number", toml_of(camera.f_number));
    text.set(table + ".focus", toml_of(camera.focus_distance));
}

Surroundings surroundings_of(const LoadedScene& scene) {
    return {scene.environment_intensity, scene.data.environment.rotation, scene.data.environment.haze};
}

void write_edits(const LoadedScene& scene, const Edits& before, const Edits& after, SceneText& text) {
    for (const auto& [index, edit] : after.lights) {
        const std::optional<std::string> table = table_of_light(scene, index);
        const Light& written = before.lights.contains(index) ? before.lights.at(index).after : edit.before;
        // A table that is new starts from a light's defaults.
        if (table && written != edit.after)
            write_light({text.has(*table) ? written : Light(), edit.after, *table, text});
    }
    for (const NamedMaterial& own : scene.materials) {
        const auto edit = after.materials.find(own.material.get());
        if (edit == after.materials.end()) continue;
        const Material& written =
            before.materials.contains(edit->first) ? *before.materials.at(edit->first) : *own.material;
        for (const std::string& table : own.tables) write_material({written, *edit->second, table, text});
    }
    for (const auto& [index, edit] : after.objects) {
        const Transform& written = before.objects.contains(index) ? before.objects.at(index).after : edit.before;
        write_object(scene, {written, edit.after, fmt::format("object.{}", index), text}, edit.before);
    }
    if (!after.environment) return;
    const Surroundings& written = before.environment ? before.environment->after : after.environment->before;
    const Changes<Surroundings> changes{written, after.environment->after, "environment", text};
    changes.write("intensity", &Surroundings::intensity);
    changes.write("rotation", &Surroundings::rotation);
    if (changes.write("haze", &Surroundings::haze) && changes.after.haze == 0) text.erase("environment.haze");
}

}  // namespace dewdrop::viewer
