#include "io/import/map_packer.hpp"

#include <algorithm>

#include "io/image/codecs.hpp"

namespace dewdrop {
namespace {

constexpr size_t kRedChannel = 0, kGreenChannel = 1, kBlueChannel = 2, kAlphaChannel = 3;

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

/// Either may be null.
const Bitmap& larger_of(const std::shared_ptr<const Bitmap>& first, const std::shared_ptr<const Bitmap>& second) {
    return !first || (second && second->rgba.size() > first->rgba.size()) ? *second : *first;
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

}  // namespace

void MapPacker::apply(const ClassicTextures& maps, float shininess, Material& material) {
    apply_color(maps[ClassicMaterial::color], maps[ClassicMaterial::opacity], material);
    const Texture& roughness = maps[ClassicMaterial::roughness];
    apply_surface(maps[ClassicMaterial::metallic],
                  roughness.image ? roughness : roughness_from(maps[ClassicMaterial::gloss], shininess), material);
    apply_specular(maps[ClassicMaterial::specular], material);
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

void MapPacker::apply_color(const Texture& color, const Texture& opacity, Material& material) {
    // Authoring tools show the image in place of the colour, so exporters leave anything in that.
    if (color.image) material.color = {1, 1, 1, material.color.a};
    material.color_texture = color.image ? color : opacity;
    if (!opacity.image) return;
    SharedBitmap& packed = colors_[{color.image, opacity.image}];
    if (!packed) {
        Bitmap image = white_like(larger_of(color.image, opacity.image));
        for (size_t channel = 0; color.image && channel < kAlphaChannel; ++channel)
            copy_channel(*color.image, channel, image, channel);
        // The colour image, named again, stands for its alpha even if that hides nothing.
        const bool uses_alpha = opacity.image == color.image || !is_opaque(*opacity.image);
        copy_channel(*opacity.image, uses_alpha ? kAlphaChannel : kRedChannel, image, kAlphaChannel);
        packed = std::make_shared<const Bitmap>(std::move(image));
    }
    material.color_texture.image = packed;
    if (material.alpha_mode == AlphaMode::opaque) material.alpha_mode = alpha_mode_for(*packed);
}

void MapPacker::apply_surface(const Texture& metallic, const Texture& roughness, Material& material) {
    if (!metallic.image && !roughness.image) return;
    Texture& texture = material.metallic_roughness_texture = roughness.image ? roughness : metallic;
    SharedBitmap& packed = surfaces_[{metallic.image, roughness.image}];
    if (!packed) {
        Bitmap image = white_like(larger_of(roughness.image, metallic.image));
        if (metallic.image) copy_channel(*metallic.image, kBlueChannel, image, kBlueChannel);
        if (roughness.image) copy_channel(*roughness.image, kGreenChannel, image, kGreenChannel);
        packed = std::make_shared<const Bitmap>(std::move(image));
    }
    texture.image = packed;
    if (metallic.image) material.metallic = 1;
    if (roughness.image) material.roughness = 1;
}

/// As with the colour that it stands for, half of white is an ordinary surface.
void MapPacker::apply_specular(const Texture& specular, Material& material) {
    if (!specular.image) return;
    SharedBitmap& packed = speculars_[specular.image];
    if (!packed) {
        Bitmap image = white_like(*specular.image);
        for (size_t i = 0; i < image.rgba.size(); i += 4) {
            const uint8_t* texel = &specular.image->rgba[i];
            image.rgba[i + kAlphaChannel] = std::min(2 * *std::max_element(texel, texel + kAlphaChannel), UINT8_MAX);
        }
        packed = std::make_shared<const Bitmap>(std::move(image));
    }
    material.specular = 1;
    material.specular_texture = specular;
    material.specular_texture.image = packed;
}

Texture MapPacker::roughness_from(Texture gloss, float shininess) {
    if (!gloss.image) return gloss;
    if (!(shininess > 0 && std::isfinite(shininess))) shininess = 0;
    SharedBitmap& roughness = roughnesses_[{gloss.image, shininess}];
    if (!roughness) {
        std::array<uint8_t, UINT8_MAX + 1> levels{};
        for (size_t level = 0; level < levels.size(); ++level) {
            const float share = static_cast<float>(level) / UINT8_MAX;
            levels[level] =
                std::lround(UINT8_MAX * (shininess > 0 ? roughness_of_phong(shininess * share) : 1 - share));
        }
        Bitmap image = *gloss.image;
        for (uint8_t& value : image.rgba) value = levels[value];
        roughness = std::make_shared<const Bitmap>(std::move(image));
    }
    gloss.image = roughness;
    return gloss;
}

}  // namespace dewdrop
