#include "io/import/classic_material.hpp"

#include <algorithm>
#include <map>

#include "io/image/codecs.hpp"
#include "io/model_building.hpp"
#include "io/texture_loader.hpp"

namespace dewdrop {
namespace {

using SharedBitmap = std::shared_ptr<const Bitmap>;
using ClassicTextures = std::array<Texture, ClassicMaterial::map_kinds>;

constexpr size_t kRedChannel = 0, kGreenChannel = 1, kBlueChannel = 2, kAlphaChannel = 3;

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
    Material material{.color = {limited(classic.diffuse), 1}, .double_sided = true};
    // Nobody models what cannot be seen, so an opacity of 0 comes from an exporter that means transparency.
    if (classic.opacity > 0 && classic.opacity < 1) {
        material.color.a = classic.opacity;
        material.alpha_mode = AlphaMode::blend;
    }
    material.emission = limited(classic.emission, kLargestFactor);
    material.normal_scale = limited(classic.bump_scale, kLargestFactor);
    if (classic.ior > 1) material.ior = limited(classic.ior, kLargestFactor);
    material.specular = limited(2 * brightest(classic.specular));  // Exporters write an ordinary surface's as 0.5.
    if (classic.shininess > 0) material.roughness = std::pow(2 / (classic.shininess + 2), 0.25f);

    if (classic.refracts && material.alpha_mode == AlphaMode::opaque) {
        material.color = glm::vec4(1);
        material.specular = material.transmission = material.thickness = 1;
        material.roughness = 0;
    } else if (classic.reflects && !classic.metallic && brightest(classic.specular) > 4 * brightest(classic.diffuse)) {
        material.color = {limited(classic.specular), material.color.a};
        material.metallic = 1;
        material.roughness = 0;
    }
    material.metallic = limited(classic.metallic.value_or(material.metallic));
    material.roughness = limited(classic.roughness.value_or(material.roughness));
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

uint8_t texel_of(const Bitmap& image, size_t x, size_t y, size_t channel) {
    return image.rgba[(y * image.width + x) * 4 + channel];
}

/// Stretches one channel of `from` over one of `to`.
void copy_channel(const Bitmap& from, size_t from_channel, Bitmap& to, size_t to_channel) {
    for (size_t y = 0; y < to.height; ++y) {
        for (size_t x = 0; x < to.width; ++x) {
            to.rgba[(y * to.width + x) * 4 + to_channel] =
                texel_of(from, x * from.width / to.width, y * from.height / to.height, from_channel);
        }
    }
}

Bitmap white_like(const Bitmap& image) {
    return {image.width, image.height, std::vector<uint8_t>(image.rgba.size(), UINT8_MAX)};
}

/// A normal map is mostly blue, and a height map is grey.
bool holds_heights(const Bitmap& image) {
    constexpr int kLeastBlueLead = 48;
    int64_t lead = 0;
    for (size_t i = 0; i < image.rgba.size(); i += 4) {
        lead += image.rgba[i + kBlueChannel] - image.rgba[i + kRedChannel] - kLeastBlueLead;
    }
    return lead < 0;
}

Bitmap normals_from_heights(const Bitmap& heights) {
    constexpr float kRelief = 0.005f;  // From black to white, as a share of the image's width. No format says.
    const size_t width = heights.width, height = heights.height;
    const float slope_per_step = kRelief * static_cast<float>(width) / (2 * UINT8_MAX);
    const auto at = [&](size_t x, size_t y) { return texel_of(heights, x % width, y % height, kRedChannel); };
    Bitmap normals = white_like(heights);
    for (size_t y = 0; y < height; ++y) {
        for (size_t x = 0; x < width; ++x) {
            const glm::vec2 fall(at(x + width - 1, y) - at(x + 1, y), at(x, y + 1) - at(x, y + height - 1));
            const glm::vec3 encoded = glm::normalize(glm::vec3(fall * slope_per_step, 1)) * 127.0f + 128.5f;
            std::copy_n(&encoded.x, 3, &normals.rgba[(y * width + x) * 4]);
        }
    }
    return normals;
}

/// Leaves and fences are nearly all either there or not, and draw far faster and better cut out than blended.
AlphaMode alpha_mode_for(const Bitmap& image) {
    constexpr uint8_t kMargin = 16;
    size_t partial = 0;
    for (size_t i = kAlphaChannel; i < image.rgba.size(); i += 4) {
        partial += image.rgba[i] > kMargin && image.rgba[i] < UINT8_MAX - kMargin;
    }
    if (partial * 8 > image.rgba.size() / 4) return AlphaMode::blend;
    return is_opaque(image) ? AlphaMode::opaque : AlphaMode::mask;
}

/// Repacks maps into the images that glTF's model wants, each once however many materials use it.
class MapPacker {
public:
    void apply(const ClassicTextures& maps, Material& material) {
        apply_color(maps[ClassicMaterial::color], maps[ClassicMaterial::opacity], material);
        apply_surface(maps[ClassicMaterial::metallic], maps[ClassicMaterial::roughness], material);
        material.occlusion_texture = maps[ClassicMaterial::occlusion];
        material.emission_texture = maps[ClassicMaterial::emission];
        if (material.emission_texture.image && material.emission == glm::vec3(0)) material.emission = glm::vec3(1);

        SharedBitmap& bumps = (material.normal_texture = maps[ClassicMaterial::bump]).image;
        if (!bumps) return;
        SharedBitmap& normals = normals_[bumps];
        if (!normals)
            normals = holds_heights(*bumps) ? std::make_shared<const Bitmap>(normals_from_heights(*bumps)) : bumps;
        bumps = normals;
    }

private:
    void apply_color(const Texture& color, const Texture& opacity, Material& material) {
        // Authoring tools show the image in place of the colour, so exporters leave anything in that.
        if (color.image) material.color = {1, 1, 1, material.color.a};
        material.color_texture = color.image ? color : opacity;
        if (!opacity.image) return;
        SharedBitmap& packed = colors_[{color.image, opacity.image}];
        if (!packed) {
            Bitmap image = color.image ? *color.image : white_like(*opacity.image);
            // The colour image, named again, stands for its alpha even if that hides nothing.
            const bool uses_alpha = opacity.image == color.image || !is_opaque(*opacity.image);
            copy_channel(*opacity.image, uses_alpha ? kAlphaChannel : kRedChannel, image, kAlphaChannel);
            packed = std::make_shared<const Bitmap>(std::move(image));
        }
        material.color_texture.image = packed;
        if (material.alpha_mode == AlphaMode::opaque) material.alpha_mode = alpha_mode_for(*packed);
    }

    void apply_surface(const Texture& metallic, const Texture& roughness, Material& material) {
        if (!metallic.image && !roughness.image) return;
        Texture& texture = material.metallic_roughness_texture = roughness.image ? roughness : metallic;
        SharedBitmap& packed = surfaces_[{metallic.image, roughness.image}];
        if (!packed) {
            Bitmap image = white_like(*texture.image);
            if (metallic.image) copy_channel(*metallic.image, kBlueChannel, image, kBlueChannel);
            if (roughness.image) copy_channel(*roughness.image, kGreenChannel, image, kGreenChannel);
            packed = std::make_shared<const Bitmap>(std::move(image));
        }
        texture.image = packed;
        if (metallic.image) material.metallic = 1;
        if (roughness.image) material.roughness = 1;
    }

    std::map<SharedBitmap, SharedBitmap> normals_;
    std::map<std::pair<SharedBitmap, SharedBitmap>, SharedBitmap> colors_;
    std::map<std::pair<SharedBitmap, SharedBitmap>, SharedBitmap> surfaces_;
};

}  // namespace

MapLoader maps_in(const std::filesystem::path& folder) {
    return [folder](const std::string& file) { return load_bitmap(find_referenced_file(folder, file)); };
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

    std::vector<std::shared_ptr<const Material>> converted;
    MapPacker packer;
    for (size_t i = 0; i < materials.size(); ++i) {
        Material material = shaded_like(materials[i].shading);
        material.name = materials[i].name;
        packer.apply(textures[i], material);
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
