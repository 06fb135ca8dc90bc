#include <tbb/parallel_for.h>

#include "io/gltf/glb_builder.hpp"
#include "io/image/codecs.hpp"
#include "scene/textures/uv_transform.hpp"

namespace dewdrop::gltf {
namespace {

JsonValue describe_uv_transform(const glm::mat3x2& matrix) {
    if (matrix == glm::mat3x2(1)) return {};
    const auto [offset, radians, scale] = placement_of(matrix);
    return {{"offset", json_array(offset)}, {"rotation", radians}, {"scale", json_array(scale)}};
}

template <typename T>
T as_fraction(const T& value) {
    return glm::clamp(value, 0.0f, 1.0f);
}

}  // namespace

void MaterialWriter::put_texture(JsonValue& owner, const std::string& key, const Texture& texture) {
    if (!texture.image) return;
    const size_t image = std::ranges::find(images_, texture.image.get()) - images_.begin();
    if (image == images_.size()) images_.push_back(texture.image.get());
    const size_t sampler =
        file_.add("samplers", {{"wrapS", kWrapCodes[static_cast<size_t>(texture.wrap_u)]},
                               {"wrapT", kWrapCodes[static_cast<size_t>(texture.wrap_v)]},
                               {"minFilter", kMinFilterCodes[static_cast<size_t>(texture.min_filter)]},
                               {"magFilter", texture.smooth ? kLinearFilter : kNearestFilter}});
    owner[key] = {{"index", file_.add("textures", {{"source", image}, {"sampler", sampler}})},
                  {"texCoord", texture.uv_set}};
    file_.extend(owner[key], "KHR_texture_transform", describe_uv_transform(texture.transform));
    uv_sets_ = std::max(uv_sets_, texture.uv_set + 1);
}

void MaterialWriter::put_core(JsonValue& json, const Material& material) {
    JsonValue& surface = json["pbrMetallicRoughness"] = {{"baseColorFactor", json_array(as_fraction(material.color))},
                                                         {"metallicFactor", as_fraction(material.metallic)},
                                                         {"roughnessFactor", as_fraction(material.roughness)}};
    put_texture(surface, "baseColorTexture", material.color_texture);
    put_texture(surface, "metallicRoughnessTexture", material.metallic_roughness_texture);
    json["alphaMode"] = kAlphaModeNames[static_cast<size_t>(material.alpha_mode)];
    if (material.alpha_mode == AlphaMode::mask) json["alphaCutoff"] = material.alpha_cutoff;
    json["doubleSided"] = material.double_sided;

    put_texture(json, "normalTexture", material.normal_texture);
    if (material.normal_texture.image) json["normalTexture"]["scale"] = material.normal_scale;
    put_texture(json, "occlusionTexture", material.occlusion_texture);
    if (material.occlusion_texture.image)
        json["occlusionTexture"]["strength"] = as_fraction(material.occlusion_strength);

    const float strength = excess_of(material.emission);
    json["emissiveFactor"] = json_array(as_fraction(material.emission / strength));
    if (strength > 1) file_.extend(json, "KHR_materials_emissive_strength", {{"emissiveStrength", strength}});
    put_texture(json, "emissiveTexture", material.emission_texture);
}

/// An extension is left out if all of its values are the usual ones.
void MaterialWriter::put_finish(JsonValue& json, const Material& material) {
    const Material usual;
    JsonValue coat;
    if (material.clearcoat > 0) coat["clearcoatFactor"] = as_fraction(material.clearcoat);
    if (material.clearcoat_roughness > 0) coat["clearcoatRoughnessFactor"] = as_fraction(material.clearcoat_roughness);
    put_texture(coat, "clearcoatTexture", material.clearcoat_texture);
    put_texture(coat, "clearcoatRoughnessTexture", material.clearcoat_roughness_texture);
    put_texture(coat, "clearcoatNormalTexture", material.clearcoat_normal_texture);
    if (material.clearcoat_normal_texture.image)
        coat["clearcoatNormalTexture"]["scale"] = material.clearcoat_normal_scale;
    file_.extend(json, "KHR_materials_clearcoat", coat);

    JsonValue sheen;
    if (material.sheen_color != usual.sheen_color)
        sheen["sheenColorFactor"] = json_array(as_fraction(material.sheen_color));
    put_texture(sheen, "sheenColorTexture", material.sheen_color_texture);
    put_texture(sheen, "sheenRoughnessTexture", material.sheen_roughness_texture);
    if (!sheen.is_null() || material.sheen_roughness != usual.sheen_roughness)
        sheen["sheenRoughnessFactor"] = as_fraction(material.sheen_roughness);
    file_.extend(json, "KHR_materials_sheen", sheen);

    JsonValue grain;
    if (material.anisotropy > 0) grain["anisotropyStrength"] = as_fraction(material.anisotropy);
    if (material.anisotropy_rotation != 0) grain["anisotropyRotation"] = glm::radians(material.anisotropy_rotation);
    put_texture(grain, "anisotropyTexture", material.anisotropy_texture);
    file_.extend(json, "KHR_materials_anisotropy", grain);

    JsonValue film;
    if (material.iridescence > 0) film["iridescenceFactor"] = as_fraction(material.iridescence);
    if (material.iridescence_ior != usual.iridescence_ior)
        film["iridescenceIor"] = std::max(material.iridescence_ior, 1.0f);
    if (material.iridescence_thickness != usual.iridescence_thickness)
        film["iridescenceThicknessMaximum"] = material.iridescence_thickness;
    if (material.iridescence_thinnest != usual.iridescence_thinnest)
        film["iridescenceThicknessMinimum"] = material.iridescence_thinnest;
    put_texture(film, "iridescenceTexture", material.iridescence_texture);
    put_texture(film, "iridescenceThicknessTexture", material.iridescence_thickness_texture);
    file_.extend(json, "KHR_materials_iridescence", film);

    JsonValue backlight;
    if (material.diffuse_transmission > 0)
        backlight["diffuseTransmissionFactor"] = as_fraction(material.diffuse_transmission);
    if (material.diffuse_transmission_color != usual.diffuse_transmission_color)
        backlight["diffuseTransmissionColorFactor"] = json_array(as_fraction(material.diffuse_transmission_color));
    put_texture(backlight, "diffuseTransmissionTexture", material.diffuse_transmission_texture);
    put_texture(backlight, "diffuseTransmissionColorTexture", material.diffuse_transmission_color_texture);
    file_.extend(json, "KHR_materials_diffuse_transmission", backlight);
}

void MaterialWriter::put_extensions(JsonValue& json, const Material& material) {
    if (material.unlit) return file_.extend(json, "KHR_materials_unlit", JsonValue::object());
    if (material.ior != Material().ior)
        file_.extend(json, "KHR_materials_ior", {{"ior", std::max(material.ior, 1.0f)}});

    JsonValue specular;
    if (material.specular != 1) specular["specularFactor"] = as_fraction(material.specular);
    if (material.specular_color != glm::vec3(1)) specular["specularColorFactor"] = json_array(material.specular_color);
    put_texture(specular, "specularTexture", material.specular_texture);
    put_texture(specular, "specularColorTexture", material.specular_color_texture);
    file_.extend(json, "KHR_materials_specular", specular);

    put_finish(json, material);

    JsonValue transmission;
    if (material.transmission > 0) transmission["transmissionFactor"] = as_fraction(material.transmission);
    put_texture(transmission, "transmissionTexture", material.transmission_texture);
    file_.extend(json, "KHR_materials_transmission", transmission);

    if (material.thickness <= 0) return;
    JsonValue volume{{"thicknessFactor", material.thickness},
                     {"attenuationColor", json_array(as_fraction(material.attenuation_color))}};
    if (std::isfinite(material.attenuation_distance)) volume["attenuationDistance"] = material.attenuation_distance;
    put_texture(volume, "thicknessTexture", material.thickness_texture);
    file_.extend(json, "KHR_materials_volume", volume);
    if (material.dispersion > 0) file_.extend(json, "KHR_materials_dispersion", {{"dispersion", material.dispersion}});
}

size_t MaterialWriter::index_of(const Material& material) {
    const auto [entry, is_new] = materials_.try_emplace(&material);
    if (is_new) {
        uv_sets_ = 0;
        JsonValue json{{"name", material.name}};
        put_core(json, material);
        put_extensions(json, material);
        entry->second = {file_.add("materials", std::move(json)), uv_sets_};
    }
    return entry->second.index;
}

void MaterialWriter::finish() {
    std::vector<std::string> encoded(images_.size());
    tbb::parallel_for(size_t{0}, images_.size(), [&](size_t i) { encoded[i] = encode_png(*images_[i]); });
    for (const std::string& bytes : encoded) {
        file_.add("images", {{"mimeType", "image/png"}, {"bufferView", file_.add_view(bytes, Usage::other)}});
    }
}

}  // namespace dewdrop::gltf
