#include <tbb/parallel_for.h>

#include "io/gltf/glb_builder.hpp"
#include "io/image/codecs.hpp"

namespace dewdrop::gltf {
namespace {

JsonValue describe_uv_transform(const glm::mat3x2& matrix) {
    if (matrix == glm::mat3x2(1)) return {};
    const float angle = std::atan2(-matrix[0].y, matrix[0].x);
    const glm::vec2 scale(glm::length(matrix[0]), glm::dot(matrix[1], {std::sin(angle), std::cos(angle)}));
    return {{"offset", json_array(matrix[2])}, {"rotation", angle}, {"scale", json_array(scale)}};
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
    const size_t sampler = file_.add("samplers", {{"wrapS", kWrapCodes[static_cast<size_t>(texture.wrap_u)]},
                                                  {"wrapT", kWrapCodes[static_cast<size_t>(texture.wrap_v)]},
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

    const float strength = std::max({material.emission.r, material.emission.g, material.emission.b, 1.0f});
    json["emissiveFactor"] = json_array(as_fraction(material.emission / strength));
    if (strength > 1) file_.extend(json, "KHR_materials_emissive_strength", {{"emissiveStrength", strength}});
    put_texture(json, "emissiveTexture", material.emission_texture);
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

    if (material.transmission <= 0) return;
    JsonValue transmission{{"transmissionFactor", as_fraction(material.transmission)}};
    put_texture(transmission, "transmissionTexture", material.transmission_texture);
    file_.extend(json, "KHR_materials_transmission", transmission);

    if (material.thickness <= 0) return;
    JsonValue volume{{"thicknessFactor", material.thickness},
                     {"attenuationColor", json_array(as_fraction(material.attenuation_color))}};
    if (std::isfinite(material.attenuation_distance)) volume["attenuationDistance"] = material.attenuation_distance;
    put_texture(volume, "thicknessTexture", material.thickness_texture);
    file_.extend(json, "KHR_materials_volume", volume);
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
