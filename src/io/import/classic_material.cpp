#include "io/import/classic_material.hpp"

#include <algorithm>
#include <map>

#include "core/fail.hpp"
#include "io/formats.hpp"
#include "io/import/map_packer.hpp"
#include "io/mesh_repair.hpp"
#include "io/texture_loader.hpp"

namespace dewdrop {
namespace {

float brightest(const glm::vec3& color) {
    return std::max({color.r, color.g, color.b});
}

/// From 0 to `most`, and 0 for NaN.
float limited(float value, float most = 1) {
    return value > 0 ? std::min(value, most) : 0;
}

glm::vec3 limited(const glm::vec3& color, float most = 1) {
    return {limited(color.r, most), limited(color.g, most), limited(color.b, most)};
}

Material shaded_like(const ClassicShading& classic) {
    constexpr float kLargestFactor = 1e30f;
    Material material{.color = {limited(classic.diffuse), 1}, .double_sided = true, .unlit = classic.unlit};
    // Nobody models what cannot be seen, so an opacity of 0 comes from an exporter that means transparency.
    if (classic.opacity > 0 && classic.opacity < 1) {
        material.color.a = classic.opacity;
        material.alpha_mode = AlphaMode::blend;
    }
    material.emission = limited(classic.emission, kLargestFactor);
    material.normal_scale = limited(classic.bump_scale, kLargestFactor);
    if (classic.ior > 1) material.ior = limited(classic.ior, kLargestFactor);
    material.specular = limited(2 * brightest(classic.specular));  // Exporters write an ordinary surface's as 0.5.
    if (classic.shininess > 0) material.roughness = roughness_of_phong(classic.shininess);

    if (brightest(limited(classic.refracted)) > 0 && material.alpha_mode == AlphaMode::opaque) {
        // glTF has one colour, and shares it out between what is diffuse and what passes through.
        const glm::vec3 diffuse = material.color, refracted = limited(classic.refracted);
        material.color = {(diffuse + refracted) / std::max(brightest(diffuse + refracted), 1.0f), 1};
        material.transmission = brightest(refracted) / (brightest(refracted) + brightest(diffuse));
        material.specular = 1;
        material.roughness = 0;
    } else if (classic.reflects && !classic.metallic && brightest(classic.specular) > 4 * brightest(classic.diffuse)) {
        material.color = {limited(classic.specular), material.color.a};
        material.metallic = 1;
        material.roughness = 0;
    }
    material.metallic = limited(classic.metallic.value_or(material.metallic));
    material.roughness = limited(classic.roughness.value_or(material.roughness));
    material.transmission = limited(classic.transmission.value_or(material.transmission));
    if (material.transmission > 0) material.thickness = 1;
    return material;
}

Texture placed_like(const MapPlacement& placement) {
    const auto [wrap_u, wrap_v, uv_set, scale, offset] = placement;
    Texture texture{.wrap_u = wrap_u, .wrap_v = wrap_v, .uv_set = std::min(uv_set, 1u)};
    if (std::isfinite(scale.x + scale.y + offset.x + offset.y)) {
        texture.transform = {scale.x, 0, 0, scale.y, offset.x, 1 - scale.y - offset.y};
    }
    return texture;
}

/// One warning for each thing, however many materials have it.
void warn_of_what_is_ignored(std::span<const ClassicMaterial> materials, const WarningHandler& on_warning) {
    std::map<std::string_view, std::vector<std::string_view>> owners;
    for (const ClassicMaterial& material : materials) {
        for (const std::string& thing : material.ignored) owners[thing].push_back(material.name);
    }
    for (const auto& [thing, names] : owners) {
        warn(on_warning, "{} is ignored in the material \"{}\"{}", thing, names[0],
             names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "");
    }
}

}  // namespace

ClassicMaterial stand_in_material(std::string name, bool has_colors) {
    return {std::move(name), {.diffuse = glm::vec3(has_colors ? 1 : kStandInGrey)}};
}

MapLoader maps_beside(const ModelPath& model) {
    return [&model](const std::string& file) { return load_bitmap(model.find(file)); };
}

std::vector<std::shared_ptr<const Material>> convert_materials(std::span<const ClassicMaterial> materials,
                                                               const MapLoader& load_map,
                                                               const WarningHandler& on_warning) {
    std::vector<ClassicTextures> textures(materials.size());
    TextureLoader loader;
    for (size_t i = 0; i < materials.size(); ++i) {
        for (size_t kind = 0; kind < ClassicMaterial::map_kinds; ++kind) {
            const ClassicMap& map = materials[i].maps[kind];
            if (map.file.empty()) continue;
            loader.request(textures[i][kind] = placed_like(map.placement), map.file,
                           [&] { return load_map(map.file); });
        }
    }
    loader.load(on_warning);
    warn_of_what_is_ignored(materials, on_warning);

    std::vector<std::shared_ptr<const Material>> converted;
    MapPacker packer;
    for (size_t i = 0; i < materials.size(); ++i) {
        Material material = shaded_like(materials[i].shading);
        material.name = materials[i].name;
        packer.apply(textures[i], materials[i].shading.shininess, material);
        converted.push_back(std::make_shared<const Material>(std::move(material)));
    }
    return converted;
}

Part finish_part(Mesh mesh, std::shared_ptr<const Material> material, const WarningHandler& on_warning) {
    const Texture& normals = material->normal_texture;
    finish_mesh(mesh, normals.image ? std::optional(normals.uv_set) : std::nullopt, on_warning);
    return {std::make_shared<const Mesh>(std::move(mesh)), std::move(material)};
}

}  // namespace dewdrop
