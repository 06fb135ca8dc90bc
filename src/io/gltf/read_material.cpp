#include "io/formats.hpp"
#include "io/gltf/constants.hpp"
#include "io/gltf/readers.hpp"
#include "io/image/codecs.hpp"
#include "scene/uv_transform.hpp"

namespace dewdrop {

const std::shared_ptr<const Material>& gltf_default_material() {
    static const auto material =
        std::make_shared<const Material>(Material{.color = glm::vec4(1), .metallic = 1, .roughness = 1});
    return material;
}

namespace gltf {
namespace {

float read_fraction(const Json& json, float fallback) {
    return static_cast<float>(std::clamp(json.number(fallback), 0.0, 1.0));
}

float read_amount(const Json& json, float fallback) {
    return static_cast<float>(std::max(json.number(fallback), 0.0));
}

glm::vec3 read_color(const Json& json, float fallback) {
    return glm::max(json.vector(glm::vec3(fallback)), 0.0f);
}

Wrap read_wrap(const Json& json) {
    const auto found = std::ranges::find(kWrapCodes, json.integer(kWrapCodes[0]));
    return found == kWrapCodes.end() ? Wrap::repeat : static_cast<Wrap>(found - kWrapCodes.begin());
}

glm::mat3x2 read_uv_transform(const Json& transform) {
    return uv_transform(transform["offset"].vector(glm::vec2(0)), transform["rotation"].number(0),
                        transform["scale"].vector(glm::vec2(1)));
}

struct MaterialReader {
    Document& document;
    TextureLoader& textures;
    const WarningHandler& on_warning;
    Material& material;

    void request_image(const Json& image, Texture& texture) const {
        const Json uri = image["uri"];
        if (!uri) {
            const std::string_view bytes = document.view(image["bufferView"]);
            const std::string name = fmt::format("{} \"{}\"", image.place(), image["name"].text(""));
            textures.request(texture, name, [bytes] { return decode_bitmap(bytes); });
        } else if (uri.text().starts_with("data:")) {
            textures.request(texture, image.place(), [uri] { return decode_bitmap(*decode_data_uri(uri)); });
        } else {
            textures.request_file(texture, document.folder(), path_in_uri(uri.text()));
        }
    }

    void read_texture(const Json& info, Texture& texture) const {
        if (!info) return;
        const Json transform = info.extension("KHR_texture_transform");
        const uint64_t uv_set = transform["texCoord"].integer(info["texCoord"].integer(0));
        if (uv_set > 1) return warn(on_warning, "{} is left out: it needs UV set {}, of 0 and 1", info.place(), uv_set);
        texture.uv_set = uv_set;
        texture.transform = read_uv_transform(transform);

        const Json json = info["index"].lookup_in(document["textures"]);
        if (json["sampler"]) {
            const Json sampler = json["sampler"].lookup_in(document["samplers"]);
            texture.wrap_u = read_wrap(sampler["wrapS"]);
            texture.wrap_v = read_wrap(sampler["wrapT"]);
            texture.smooth = sampler["magFilter"].integer(kLinearFilter) != kNearestFilter;
        }
        const Json webp = json.extension("EXT_texture_webp")["source"];
        const Json source = webp ? webp : json["source"];
        if (!source) return warn(on_warning, "{} is left out: it has no PNG, JPEG or WebP image", json.place());
        request_image(source.lookup_in(document["images"]), texture);
    }

    void read_metallic_roughness(const Json& json) const {
        material.color = glm::max(json["baseColorFactor"].vector(glm::vec4(1)), 0.0f);
        read_texture(json["baseColorTexture"], material.color_texture);
        material.metallic = read_fraction(json["metallicFactor"], 1);
        material.roughness = read_fraction(json["roughnessFactor"], 1);
        read_texture(json["metallicRoughnessTexture"], material.metallic_roughness_texture);
    }

    void read_surface(const Json& json) const {
        material.alpha_mode = read_choice<AlphaMode>(json["alphaMode"], kAlphaModeNames, "OPAQUE");
        material.alpha_cutoff = read_amount(json["alphaCutoff"], material.alpha_cutoff);
        material.double_sided = json["doubleSided"].flag();
        material.unlit = static_cast<bool>(json.extension("KHR_materials_unlit"));

        read_texture(json["normalTexture"], material.normal_texture);
        material.normal_scale = static_cast<float>(json["normalTexture"]["scale"].number(1));
        read_texture(json["occlusionTexture"], material.occlusion_texture);
        material.occlusion_strength = read_fraction(json["occlusionTexture"]["strength"], 1);

        const Json strength = json.extension("KHR_materials_emissive_strength")["emissiveStrength"];
        material.emission = read_color(json["emissiveFactor"], 0) * read_amount(strength, 1);
        read_texture(json["emissiveTexture"], material.emission_texture);
    }

    void read_specular(const Json& json) const {
        material.specular = read_fraction(json["specularFactor"], 1);
        read_texture(json["specularTexture"], material.specular_texture);
        material.specular_color = read_color(json["specularColorFactor"], 1);
        read_texture(json["specularColorTexture"], material.specular_color_texture);
    }

    void read_interior(const Json& transmission, const Json& volume) const {
        material.transmission = read_fraction(transmission["transmissionFactor"], 0);
        read_texture(transmission["transmissionTexture"], material.transmission_texture);
        material.thickness = read_amount(volume["thicknessFactor"], 0);
        read_texture(volume["thicknessTexture"], material.thickness_texture);
        material.attenuation_color = read_color(volume["attenuationColor"], 1);
        const float distance = read_amount(volume["attenuationDistance"], 0);
        if (distance > 0) material.attenuation_distance = distance;
    }
};

}  // namespace

std::shared_ptr<const Material> read_material(Document& document, const Json& json, TextureLoader& textures,
                                              const WarningHandler& on_warning) {
    constexpr float kEndlessIor = 1000;  // The extension writes an infinite index as 0.
    const auto material = std::make_shared<Material>();
    material->name = json["name"].text("");
    const float ior = read_amount(json.extension("KHR_materials_ior")["ior"], material->ior);
    material->ior = ior == 0 ? kEndlessIor : std::max(ior, 1.0f);

    const MaterialReader reader{document, textures, on_warning, *material};
    reader.read_metallic_roughness(json["pbrMetallicRoughness"]);
    reader.read_surface(json);
    reader.read_specular(json.extension("KHR_materials_specular"));
    reader.read_interior(json.extension("KHR_materials_transmission"), json.extension("KHR_materials_volume"));
    return material;
}

}  // namespace gltf
}  // namespace dewdrop
