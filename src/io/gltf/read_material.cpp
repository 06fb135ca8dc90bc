#include "io/formats.hpp"
#include "io/gltf/constants.hpp"
#include "io/gltf/readers.hpp"
#include "io/image/codecs.hpp"
#include "scene/textures/uv_transform.hpp"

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

/// The enumerator with this one of `codes`, or else the first.
template <typename Enum>
Enum read_code(const Json& json, std::span<const uint64_t> codes) {
    const auto found = std::ranges::find(codes, json.integer(codes[0]));
    return static_cast<Enum>(found == codes.end() ? 0 : found - codes.begin());
}

/// Puts in green the roughness that the glossiness in alpha stands for.
Bitmap with_roughness(Bitmap image, float glossiness) {
    for (size_t i = 0; i < image.rgba.size(); i += 4)
        image.rgba[i + 1] = std::lround(UINT8_MAX - glossiness * static_cast<float>(image.rgba[i + 3]));
    return image;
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

    /// A name for the image, and what decodes it.
    std::pair<std::string, TextureLoader::Source> find_image(const Json& image) const {
        const Json uri = image["uri"];
        if (!uri) {
            const std::string_view bytes = document.view(image["bufferView"]);
            return {fmt::format("{} \"{}\"", image.place(), image["name"].text("")),
                    [bytes] { return decode_bitmap(bytes); }};
        }
        if (uri.text().starts_with("data:"))
            return {image.place(), [uri] { return decode_bitmap(*decode_data_uri(uri)); }};
        const std::string file = path_in_uri(uri.text());
        return {file, [&path = document.path(), file] { return load_bitmap(path.find(file)); }};
    }

    /// With a `glossiness`, the image is one of those, and becomes one of roughness.
    void read_texture(const Json& info, Texture& texture, std::optional<float> glossiness = {}) const {
        if (!info) return;
        const Json transform = info.extension("KHR_texture_transform");
        const uint64_t uv_set = transform["texCoord"].integer(info["texCoord"].integer(0));
        if (uv_set > 1) return warn(on_warning, "{} is left out: it needs UV set {}, of 0 and 1", info.place(), uv_set);
        texture.uv_set = uv_set;
        texture.transform = read_uv_transform(transform);

        const Json json = info["index"].lookup_in(document["textures"]);
        if (json["sampler"]) {
            const Json sampler = json["sampler"].lookup_in(document["samplers"]);
            texture.wrap_u = read_code<Wrap>(sampler["wrapS"], kWrapCodes);
            texture.wrap_v = read_code<Wrap>(sampler["wrapT"], kWrapCodes);
            texture.min_filter = read_code<MinFilter>(sampler["minFilter"], kMinFilterCodes);
            texture.smooth = sampler["magFilter"].integer(kLinearFilter) != kNearestFilter;
        }
        const Json webp = json.extension("EXT_texture_webp")["source"];
        const Json source = webp ? webp : json["source"];
        if (!source) return warn(on_warning, "{} is left out: it has no PNG, JPEG or WebP image", json.place());
        const auto [name, decode] = find_image(source.lookup_in(document["images"]));
        if (!glossiness) return textures.request(texture, name, decode);
        textures.request(texture, fmt::format("{} at a glossiness of {}", name, *glossiness),
                         [plain = decode, factor = *glossiness] { return with_roughness(plain(), factor); });
    }

    /// A dielectric of infinite index is the same model exactly, so nothing needs to be guessed about metal.
    void read_specular_glossiness(const Json& json) const {
        material.color = glm::max(json["diffuseFactor"].vector(glm::vec4(1)), 0.0f);
        read_texture(json["diffuseTexture"], material.color_texture);
        material.metallic = 0;
        material.ior = kEndlessIor;
        material.specular_color = read_color(json["specularFactor"], 1);
        const Json map = json["specularGlossinessTexture"];
        const float glossiness = read_fraction(json["glossinessFactor"], 1);
        material.roughness = map ? 1 : 1 - glossiness;
        read_texture(map, material.specular_color_texture);
        read_texture(map, material.metallic_roughness_texture, glossiness);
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

    void read_clearcoat(const Json& json) const {
        material.clearcoat = read_fraction(json["clearcoatFactor"], 0);
        read_texture(json["clearcoatTexture"], material.clearcoat_texture);
        material.clearcoat_roughness = read_fraction(json["clearcoatRoughnessFactor"], 0);
        read_texture(json["clearcoatRoughnessTexture"], material.clearcoat_roughness_texture);
        read_texture(json["clearcoatNormalTexture"], material.clearcoat_normal_texture);
        material.clearcoat_normal_scale = static_cast<float>(json["clearcoatNormalTexture"]["scale"].number(1));
    }

    void read_sheen(const Json& json) const {
        if (!json) return;
        material.sheen_color = glm::min(read_color(json["sheenColorFactor"], 0), 1.0f);
        read_texture(json["sheenColorTexture"], material.sheen_color_texture);
        material.sheen_roughness = read_fraction(json["sheenRoughnessFactor"], 0);
        read_texture(json["sheenRoughnessTexture"], material.sheen_roughness_texture);
    }

    void read_anisotropy(const Json& json) const {
        material.anisotropy = read_fraction(json["anisotropyStrength"], 0);
        material.anisotropy_rotation = static_cast<float>(glm::degrees(json["anisotropyRotation"].number(0)));
        read_texture(json["anisotropyTexture"], material.anisotropy_texture);
    }

    void read_iridescence(const Json& json) const {
        material.iridescence = read_fraction(json["iridescenceFactor"], 0);
        read_texture(json["iridescenceTexture"], material.iridescence_texture);
        material.iridescence_ior = std::max(read_amount(json["iridescenceIor"], material.iridescence_ior), 1.0f);
        material.iridescence_thickness =
            read_amount(json["iridescenceThicknessMaximum"], material.iridescence_thickness);
        material.iridescence_thinnest = read_amount(json["iridescenceThicknessMinimum"], material.iridescence_thinnest);
        read_texture(json["iridescenceThicknessTexture"], material.iridescence_thickness_texture);
    }

    void read_diffuse_transmission(const Json& json) const {
        material.diffuse_transmission = read_fraction(json["diffuseTransmissionFactor"], 0);
        read_texture(json["diffuseTransmissionTexture"], material.diffuse_transmission_texture);
        material.diffuse_transmission_color = glm::min(read_color(json["diffuseTransmissionColorFactor"], 1), 1.0f);
        read_texture(json["diffuseTransmissionColorTexture"], material.diffuse_transmission_color_texture);
    }
};

}  // namespace

std::shared_ptr<const Material> read_material(Document& document, const Json& json, const std::string& name,
                                              TextureLoader& textures, const WarningHandler& on_warning) {
    const auto material = std::make_shared<Material>();
    material->name = name;
    const float ior = read_amount(json.extension("KHR_materials_ior")["ior"], material->ior);
    material->ior = ior == 0 ? kEndlessIor : std::max(ior, 1.0f);

    const MaterialReader reader{document, textures, on_warning, *material};
    if (const Json older = json.extension("KHR_materials_pbrSpecularGlossiness")) {
        reader.read_specular_glossiness(older);
    } else {
        reader.read_metallic_roughness(json["pbrMetallicRoughness"]);
        reader.read_specular(json.extension("KHR_materials_specular"));
    }
    reader.read_surface(json);
    reader.read_interior(json.extension("KHR_materials_transmission"), json.extension("KHR_materials_volume"));
    reader.read_clearcoat(json.extension("KHR_materials_clearcoat"));
    reader.read_sheen(json.extension("KHR_materials_sheen"));
    reader.read_anisotropy(json.extension("KHR_materials_anisotropy"));
    reader.read_iridescence(json.extension("KHR_materials_iridescence"));
    reader.read_diffuse_transmission(json.extension("KHR_materials_diffuse_transmission"));
    material->dispersion = read_amount(json.extension("KHR_materials_dispersion")["dispersion"], 0);
    return material;
}

}  // namespace gltf
}  // namespace dewdrop
