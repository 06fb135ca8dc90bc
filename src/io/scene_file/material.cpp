#include <dewdrop/shader.hpp>

#include "io/formats.hpp"
#include "io/scene_file/sections.hpp"
#include "scene/mesh/mesh_editing.hpp"
#include "scene/name_list.hpp"
#include "scene/textures/texture_slots.hpp"
#include "scene/textures/uv_transform.hpp"

namespace dewdrop::scene_file {
namespace {

constexpr std::string_view kAlphaModes[] = {"opaque", "mask", "blend"};
constexpr std::string_view kSizeUnits[] = {"pixels", "metres"};
constexpr std::string_view kWraps[] = {"repeat", "clamp", "mirror"};

/// A path, or a table with the path as its `image`. An empty path removes a model's texture.
void read_texture(const Value& value, Assets& assets, Texture& texture) {
    if (!value) return;
    const Value image = value.is_table() ? value["image"] : value;
    texture = {image.text().empty() ? nullptr : assets.bitmap(image)};
    if (!value.is_table()) return;

    value["wrap"].read_choice(texture.wrap_u, kWraps);
    texture.wrap_v = texture.wrap_u;
    value["wrap_v"].read_choice(texture.wrap_v, kWraps);
    value["smooth"].read(texture.smooth);
    value["uv_set"].read(texture.uv_set, {0, 1});
    glm::vec2 offset(0), scale(1);
    double rotation = 0;
    value["offset"].read(offset);
    value["rotation"].read(rotation);
    if (value["scale"]) scale = value["scale"].vector_or_number<2>();
    texture.transform = uv_transform(offset, glm::radians(rotation), scale);
}

void read_base_color(const Value& table, Material& material) {
    const Value color = table["color"];
    const float old_alpha = material.color.a;
    if (color.is_list() && color.items().size() == 4) {
        color.read(material.color, kFraction);
    } else if (color) {
        material.color = {color.color(), material.color.a};
        if (glm::any(glm::greaterThan(color.color(), glm::vec3(1)))) {
            color.fail("a surface's colour runs from 0 to 1; write one that runs to 255 as \"#rrggbb\"");
        }
    }
    table["alpha"].read(material.color.a, kFraction);
    if (material.color.a < old_alpha && material.alpha_mode == AlphaMode::opaque)
        material.alpha_mode = AlphaMode::blend;
    table["alpha_mode"].read_choice(material.alpha_mode, kAlphaModes);
    table["alpha_cutoff"].read(material.alpha_cutoff, kFraction);
}

void read_textures(const Value& table, Assets& assets, Material& material) {
    for (const MaterialSlot& slot : kMaterialSlots) read_texture(table[slot.name], assets, material.*slot.texture);

    // A texture that comes without its factor is meant to show as it is.
    const auto is_new = [&](std::string_view key, const Texture& texture) { return table[key] && texture.image; };
    if (is_new("color_texture", material.color_texture)) material.color = {1, 1, 1, material.color.a};
    if (is_new("metallic_roughness_texture", material.metallic_roughness_texture))
        material.metallic = material.roughness = 1;
    if (is_new("emission_texture", material.emission_texture)) material.emission = glm::vec3(1);
    if (is_new("transmission_texture", material.transmission_texture)) material.transmission = 1;
    if (is_new("clearcoat_texture", material.clearcoat_texture)) material.clearcoat = 1;
    if (is_new("clearcoat_roughness_texture", material.clearcoat_roughness_texture)) material.clearcoat_roughness = 1;
    if (is_new("sheen_color_texture", material.sheen_color_texture)) material.sheen_color = glm::vec3(1);
    if (is_new("sheen_roughness_texture", material.sheen_roughness_texture)) material.sheen_roughness = 1;
    if (is_new("anisotropy_texture", material.anisotropy_texture)) material.anisotropy = 1;
    if (is_new("iridescence_texture", material.iridescence_texture)) material.iridescence = 1;
    if (is_new("diffuse_transmission_texture", material.diffuse_transmission_texture))
        material.diffuse_transmission = 1;
}

void read_finish(const Value& table, Material& material) {
    table["clearcoat"].read(material.clearcoat, kFraction);
    table["clearcoat_roughness"].read(material.clearcoat_roughness, kFraction);
    table["clearcoat_normal_scale"].read(material.clearcoat_normal_scale);
    table["sheen_color"].read_color(material.sheen_color);
    table["sheen_roughness"].read(material.sheen_roughness, kFraction);
    table["anisotropy"].read(material.anisotropy, kFraction);
    table["anisotropy_rotation"].read(material.anisotropy_rotation);
    table["iridescence"].read(material.iridescence, kFraction);
    table["iridescence_ior"].read(material.iridescence_ior, {1});
    table["iridescence_thickness"].read(material.iridescence_thickness, kNotNegative);
    table["iridescence_thinnest"].read(material.iridescence_thinnest, kNotNegative);
    table["dispersion"].read(material.dispersion, kNotNegative);
    table["diffuse_transmission"].read(material.diffuse_transmission, kFraction);
    table["diffuse_transmission_color"].read_color(material.diffuse_transmission_color);
}

/// The specular-glossiness workflow, in which `specular_color` is the reflectance itself.
void read_glossiness(const Value& table, Material& material) {
    const Value glossiness = table["glossiness"];
    if (!glossiness) return;
    for (const char* key : {"roughness", "metallic", "ior"}) {
        if (table[key]) table[key].fail("a material with a glossiness has no {}; give one of the two", key);
    }
    if (!table["specular_color"] && !table["specular_color_texture"] && material.ior != kEndlessIor)
        material.specular_color = glm::vec3(0.04f);
    material.roughness = 1 - static_cast<float>(glossiness.number(kFraction));
    material.metallic = 0;
    material.ior = kEndlessIor;
}

void check_material_names(const Model& model, const Value& by_name) {
    NameList known;
    for (const Node& node : model.nodes) {
        for (const Part& part : node.parts) known.add(part.material->name);
    }
    for (const std::string& name : by_name.keys()) {
        if (!known.has(name))
            fail("{}: there is no material \"{}\"; the model has {}", by_name[name].place(), name, known.text());
    }
}

glm::vec4 read_parameter(const Value& value, const ShaderParameter& parameter) {
    constexpr double largest_exact_integer = 1 << 24;
    switch (parameter.type) {
        case ParameterType::boolean:
            return {value.flag(), 0, 0, 0};
        case ParameterType::integer:
            return {value.integer({-largest_exact_integer, largest_exact_integer}), 0, 0, 0};
        case ParameterType::number:
            return {value.number(), 0, 0, 0};
        case ParameterType::vec2:
            return {value.vector_or_number<2>(), 0, 0};
        case ParameterType::vec3:
            return {value.is_text() ? value.color() : glm::vec3(value.vector_or_number<3>()), 0};
        default:
            return value.is_text() ? glm::vec4(value.color(), 1) : glm::vec4(value.vector_or_number<4>());
    }
}

void read_shader(const Value& table, Assets& assets, Material& material) {
    const Value file = table["shader"], parameters = table["parameters"], textures = table["textures"];
    if (!file && (parameters || textures))
        (parameters ? parameters : textures).fail("only a material with a shader has these");
    if (!file) return;
    material.shader = assets.shader(file);
    for (const ShaderParameter& parameter : material.shader->parameters) {
        if (const Value value = parameters[parameter.name])
            material.parameters[parameter.name] = read_parameter(value, parameter);
    }
    for (const ShaderTexture& texture : material.shader->textures)
        read_texture(textures[texture.name], assets, material.textures[texture.name]);
}

}  // namespace

Material read_material(const Value& table, Assets& assets, Material material) {
    bool inherit = true;
    table["inherit"].read(inherit);
    if (!inherit) material = {};
    table["name"].read(material.name);
    read_textures(table, assets, material);
    read_base_color(table, material);
    table["double_sided"].read(material.double_sided);
    table["shadow_catcher"].read(material.shadow_catcher);
    table["unlit"].read(material.unlit);
    table["metallic"].read(material.metallic, kFraction);
    table["roughness"].read(material.roughness, kFraction);
    table["normal_scale"].read(material.normal_scale);
    table["occlusion_strength"].read(material.occlusion_strength, kFraction);
    table["emission"].read_color(material.emission);
    table["ior"].read(material.ior, {1});
    table["specular"].read(material.specular, kFraction);
    table["specular_color"].read_color(material.specular_color);
    table["transmission"].read(material.transmission, kFraction);
    table["thickness"].read(material.thickness, kNotNegative);
    table["attenuation_color"].read_color(material.attenuation_color);
    table["attenuation_distance"].read(material.attenuation_distance, kPositive);
    table["subsurface"].read(material.subsurface, kFraction);
    read_finish(table, material);
    read_glossiness(table, material);
    table["point_size"].read(material.point_size, kPositive);
    table["line_width"].read(material.line_width, kPositive);
    table["size_unit"].read_choice(material.size_unit, kSizeUnits);
    read_shader(table, assets, material);
    return material;
}

std::shared_ptr<const Model> with_materials(const std::shared_ptr<const Model>& model, const Value& table,
                                            Assets& assets) {
    const Value for_all = table["material"], by_name = table["materials"];
    if (!for_all && !by_name) return model;
    check_material_names(*model, by_name);
    // A part that its file gave no material starts as a shape does, not as glTF's rough metal.
    std::map<const Material*, std::shared_ptr<const Material>> changed;
    if (for_all)
        changed[gltf_default_material().get()] = std::make_shared<const Material>(read_material(for_all, assets));
    const auto result = std::make_shared<Model>(*model);
    for (Node& node : result->nodes) {
        for (Part& part : node.parts) {
            const Value own = by_name[part.material->name];
            if (!for_all && !own) continue;
            auto& material = changed[part.material.get()];
            if (!material) {
                Material painted = for_all ? read_material(for_all, assets, *part.material) : *part.material;
                material = std::make_shared<const Material>(own ? read_material(own, assets, painted) : painted);
            }
            part = {with_tangents_for(*material, part.mesh), material};
        }
    }
    return result;
}

}  // namespace dewdrop::scene_file
