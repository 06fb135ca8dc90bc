#include "io/gltf/pointers.hpp"

#include <numbers>
#include <vector>

namespace dewdrop::gltf {
namespace {

constexpr float kDegreesPerRadian = 180 / std::numbers::pi_v<float>;

struct NamedPath {
    std::string_view field;
    std::string_view path;
    float scale = 1;
};

constexpr NamedPath kLightPaths[] = {{"color", "color"},
                                     {"intensity", "intensity"},
                                     {"range", "range"},
                                     {"inner_angle", "spot/innerConeAngle", kDegreesPerRadian},
                                     {"outer_angle", "spot/outerConeAngle", kDegreesPerRadian}};

constexpr NamedPath kCameraPaths[] = {{"fov", "perspective/yfov", kDegreesPerRadian},
                                      {"aspect", "perspective/aspectRatio"},
                                      {"near", "perspective/znear"},
                                      {"far", "perspective/zfar"},
                                      {"ortho_height", "orthographic/ymag", 2},
                                      {"near", "orthographic/znear"},
                                      {"far", "orthographic/zfar"}};

constexpr NamedPath kMaterialPaths[] = {
    {"color", "pbrMetallicRoughness/baseColorFactor"},
    {"metallic", "pbrMetallicRoughness/metallicFactor"},
    {"roughness", "pbrMetallicRoughness/roughnessFactor"},
    {"alpha_cutoff", "alphaCutoff"},
    {"normal_scale", "normalTexture/scale"},
    {"occlusion_strength", "occlusionTexture/strength"},
    {"emission", "emissiveFactor"},
    {"emission_strength", "extensions/KHR_materials_emissive_strength/emissiveStrength"},
    {"ior", "extensions/KHR_materials_ior/ior"},
    {"specular", "extensions/KHR_materials_specular/specularFactor"},
    {"specular_color", "extensions/KHR_materials_specular/specularColorFactor"},
    {"transmission", "extensions/KHR_materials_transmission/transmissionFactor"},
    {"thickness", "extensions/KHR_materials_volume/thicknessFactor"},
    {"attenuation_color", "extensions/KHR_materials_volume/attenuationColor"},
    {"attenuation_distance", "extensions/KHR_materials_volume/attenuationDistance"},
    {"clearcoat", "extensions/KHR_materials_clearcoat/clearcoatFactor"},
    {"clearcoat_roughness", "extensions/KHR_materials_clearcoat/clearcoatRoughnessFactor"},
    {"clearcoat_normal_scale", "extensions/KHR_materials_clearcoat/clearcoatNormalTexture/scale"},
    {"sheen_color", "extensions/KHR_materials_sheen/sheenColorFactor"},
    {"sheen_roughness", "extensions/KHR_materials_sheen/sheenRoughnessFactor"},
    {"anisotropy", "extensions/KHR_materials_anisotropy/anisotropyStrength"},
    {"anisotropy_rotation", "extensions/KHR_materials_anisotropy/anisotropyRotation", kDegreesPerRadian},
    {"iridescence", "extensions/KHR_materials_iridescence/iridescenceFactor"},
    {"iridescence_ior", "extensions/KHR_materials_iridescence/iridescenceIor"},
    {"iridescence_thickness", "extensions/KHR_materials_iridescence/iridescenceThicknessMaximum"},
    {"iridescence_thinnest", "extensions/KHR_materials_iridescence/iridescenceThicknessMinimum"},
    {"dispersion", "extensions/KHR_materials_dispersion/dispersion"},
    {"diffuse_transmission", "extensions/KHR_materials_diffuse_transmission/diffuseTransmissionFactor"},
    {"diffuse_transmission_color", "extensions/KHR_materials_diffuse_transmission/diffuseTransmissionColorFactor"},
};

constexpr NamedPath kTexturePaths[] = {
    {"color_texture", "pbrMetallicRoughness/baseColorTexture"},
    {"metallic_roughness_texture", "pbrMetallicRoughness/metallicRoughnessTexture"},
    {"normal_texture", "normalTexture"},
    {"occlusion_texture", "occlusionTexture"},
    {"emission_texture", "emissiveTexture"},
    {"specular_texture", "extensions/KHR_materials_specular/specularTexture"},
    {"specular_color_texture", "extensions/KHR_materials_specular/specularColorTexture"},
    {"transmission_texture", "extensions/KHR_materials_transmission/transmissionTexture"},
    {"thickness_texture", "extensions/KHR_materials_volume/thicknessTexture"},
    {"clearcoat_texture", "extensions/KHR_materials_clearcoat/clearcoatTexture"},
    {"clearcoat_roughness_texture", "extensions/KHR_materials_clearcoat/clearcoatRoughnessTexture"},
    {"clearcoat_normal_texture", "extensions/KHR_materials_clearcoat/clearcoatNormalTexture"},
    {"sheen_color_texture", "extensions/KHR_materials_sheen/sheenColorTexture"},
    {"sheen_roughness_texture", "extensions/KHR_materials_sheen/sheenRoughnessTexture"},
    {"anisotropy_texture", "extensions/KHR_materials_anisotropy/anisotropyTexture"},
    {"iridescence_texture", "extensions/KHR_materials_iridescence/iridescenceTexture"},
    {"iridescence_thickness_texture", "extensions/KHR_materials_iridescence/iridescenceThicknessTexture"},
    {"diffuse_transmission_texture", "extensions/KHR_materials_diffuse_transmission/diffuseTransmissionTexture"},
    {"diffuse_transmission_color_texture",
     "extensions/KHR_materials_diffuse_transmission/diffuseTransmissionColorTexture"},
};

constexpr NamedPath kTransformPaths[] = {
    {"offset", "offset"}, {"rotation", "rotation", kDegreesPerRadian}, {"scale", "scale"}};

std::vector<FieldPath> paths_of(Property kind) {
    std::vector<FieldPath> paths;
    const auto add = [&](const auto& list) {
        for (const NamedPath& entry : list)
            paths.push_back({std::string(entry.field), std::string(entry.path), entry.scale});
    };
    if (kind == Property::light) add(kLightPaths);
    if (kind == Property::camera) add(kCameraPaths);
    if (kind != Property::material) return paths;
    add(kMaterialPaths);
    for (const NamedPath& texture : kTexturePaths) {
        for (const NamedPath& part : kTransformPaths) {
            paths.push_back({std::string(texture.field).append(".").append(part.field),
                             std::string(texture.path).append("/extensions/KHR_texture_transform/").append(part.path),
                             part.scale});
        }
    }
    return paths;
}

}  // namespace

std::optional<FieldPath> field_at(Property kind, std::string_view path) {
    for (const FieldPath& entry : paths_of(kind)) {
        if (entry.path == path) return entry;
    }
    return std::nullopt;
}

std::optional<FieldPath> path_to(Property kind, std::string_view field, bool is_parallel) {
    for (const FieldPath& entry : paths_of(kind)) {
        if (entry.field == field && entry.path.starts_with("orthographic") == is_parallel) return entry;
    }
    return std::nullopt;
}

}  // namespace dewdrop::gltf
