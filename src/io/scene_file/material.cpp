#include <dewdrop/shader.hpp>

#include "io/formats.hpp"
#include "io/scene_file/sections.hpp"
#include "scene/mesh_editing.hpp"
#include "scene/uv_transform.hpp"

namespace dewdrop::scene_file {
namespace {

constexpr std::string_view kAlphaModes[] = {"opaque", "mask", "blend"};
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
    read_texture(table["color_texture"], assets, material.color_texture);
    read_texture(table["metallic_roughness_texture"], assets, material.metallic_roughness_texture);
    read_texture(table["normal_texture"], assets, material.normal_texture);
    read_texture(table["occlusion_texture"], assets, material.occlusion_texture);
    read_texture(table["emission_texture"], assets, material.emission_texture);
    read_texture(table["specular_texture"], assets, material.specular_texture);
    read_texture(table["specular_color_texture"], assets, material.specular_color_texture);
    read_texture(table["transmission_texture"], assets, material.transmission_texture);
    read_texture(table["thickness_texture"], assets, material.thickness_texture);

    // A texture that comes without its factor is meant to show as it is.
    const auto is_new = [&](std::string_view key, const Texture& texture) { return table[key] && texture.image; };
    if (is_new("color_texture", material.color_texture)) material.color = {1, 1, 1, material.color.a};
    if (is_new("metallic_roughness_texture", material.metallic_roughness_texture))
        material.metallic = material.roughness = 1;
    if (is_new("emission_texture", material.emission_texture)) material.emission = glm::vec3(1);
    if (is_new("transmission_texture", material.transmission_texture)) material.transmission = 1;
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
    read_shader(table, assets, material);
    return material;
}

std::shared_ptr<const Model> with_materials(const Model& model, const Value& table, Assets& assets) {
    // A part that its file gave no material starts as a shape does, not as glTF's rough metal.
    std::map<const Material*, std::shared_ptr<const Material>> changed{
        {gltf_default_material().get(), std::make_shared<const Material>(read_material(table, assets))}};
    const auto result = std::make_shared<Model>(model);
    for (Node& node : result->nodes) {
        for (Part& part : node.parts) {
            auto& material = changed[part.material.get()];
            if (!material) material = std::make_shared<const Material>(read_material(table, assets, *part.material));
            part = {with_tangents_for(*material, part.mesh), material};
        }
    }
    return result;
}

}  // namespace dewdrop::scene_file
