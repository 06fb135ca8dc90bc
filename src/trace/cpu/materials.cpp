#include "trace/cpu/materials.hpp"

#include "core/color.hpp"

namespace dewdrop::trace {
namespace {

/// The texels on either side of a coordinate along one axis, and the weight of the second.
struct TexelPair {
    uint32_t first;
    uint32_t second;
    float blend;
};

TexelPair texels_around(float coordinate, uint32_t size, Wrap wrap, bool smooth) {
    float unit = coordinate;
    if (wrap == Wrap::repeat) unit -= std::floor(unit);
    if (wrap == Wrap::mirror) unit = 1 - std::abs(unit - 2 * std::floor(unit / 2) - 1);
    // In this order, NaN becomes 0.
    const float place = std::max(0.0f, std::min(unit, 1.0f)) * static_cast<float>(size);
    const uint32_t last = size - 1;
    if (!smooth) return {std::min(static_cast<uint32_t>(place), last), 0, 0};

    const auto next = static_cast<uint32_t>(std::floor(place + 0.5f));
    const bool repeats = wrap == Wrap::repeat;
    return {next > 0 ? next - 1 : (repeats ? last : 0), next < size ? next : (repeats ? 0 : last),
            place + 0.5f - static_cast<float>(next)};
}

float coverage_from(const Material& material, float alpha) {
    if (material.alpha_mode == AlphaMode::mask) return alpha < material.alpha_cutoff ? 0 : 1;
    return material.alpha_mode == AlphaMode::blend ? alpha : 1;
}

vec3 tilt_normal(const vec3& normal, const vec4& tangent, const vec3& texel, float scale) {
    const vec3 along = direction_or(vec3(tangent) - normal * dot(normal, vec3(tangent)), vec3(0));
    const vec3 tilt = texel * 2.0f - 1.0f;
    return direction_or(
        (along * tilt.x + cross(normal, along) * (tangent.w * tilt.y)) * scale + normal * max(tilt.z, 1e-4f), normal);
}

}  // namespace

bool has_textures(const Material& material) {
    return material.color_texture.image || material.metallic_roughness_texture.image || material.normal_texture.image ||
           material.emission_texture.image || material.specular_texture.image ||
           material.specular_color_texture.image || material.transmission_texture.image;
}

CpuMaterials::CpuMaterials(std::span<const std::shared_ptr<const Material>> materials) {
    for (size_t level = 0; level < from_srgb_.size(); ++level) {
        from_srgb_[level] = srgb_to_linear(static_cast<float>(level) / 255);
    }
    for (const auto& material : materials) {
        entries_.push_back({material, has_textures(*material), evaluate(*material, {.color = vec4(1)}, {0, 0, 1})});
    }
}

vec4 CpuMaterials::read(const Texture& texture, Encoding encoding, const VertexExtras& where) const {
    if (!texture.image) return vec4(1);
    const Bitmap& image = *texture.image;
    const vec2 uv = texture.transform * vec3(texture.uv_set == 0 ? where.uv0 : where.uv1, 1);
    const TexelPair columns = texels_around(uv.x, image.width, texture.wrap_u, texture.smooth);
    const TexelPair rows = texels_around(uv.y, image.height, texture.wrap_v, texture.smooth);
    const auto texel = [&](uint32_t x, uint32_t y) {
        const uint8_t* bytes = &image.rgba[(size_t{y} * image.width + x) * 4];
        if (encoding == Encoding::linear) return vec4(bytes[0], bytes[1], bytes[2], bytes[3]) / 255.0f;
        return vec4(from_srgb_[bytes[0]], from_srgb_[bytes[1]], from_srgb_[bytes[2]], bytes[3] / 255.0f);
    };
    // Not glm::mix, which can turn equal ends into a value between them and the next float.
    const auto blend = [](const vec4& from, const vec4& to, float share) { return from + (to - from) * share; };
    const auto row = [&](uint32_t y) {
        return blend(texel(columns.first, y), texel(columns.second, y), columns.blend);
    };
    return blend(row(rows.first), row(rows.second), rows.blend);
}

float CpuMaterials::coverage(uint32_t index, const VertexExtras& where) const {
    const Material& material = *entries_[index].material;
    return coverage_from(material,
                         material.color.a * where.color.a * read(material.color_texture, Encoding::linear, where).a);
}

Surface CpuMaterials::evaluate(const Material& material, const VertexExtras& where, const vec3& normal) const {
    const auto data = [&](const Texture& texture) { return read(texture, Encoding::linear, where); };
    const auto tint = [&](const Texture& texture) { return read(texture, Encoding::srgb, where); };
    const auto unit = [](float value) { return clamp(value, 0.0f, 1.0f); };

    const vec4 color = material.color * where.color * tint(material.color_texture);
    Surface surface{.alpha = coverage_from(material, color.a), .normal = normal};
    if (material.normal_texture.image) {
        surface.normal = tilt_normal(normal, where.tangent, data(material.normal_texture), material.normal_scale);
    }
    if (material.unlit) {
        surface.emission = color;
        return surface;
    }
    const vec4 packed = data(material.metallic_roughness_texture);
    const vec3 reflectance = square((material.ior - 1) / (material.ior + 1)) * material.specular_color;
    surface.color = max(vec3(color), 0.0f);
    surface.metallic = unit(material.metallic) * packed.b;
    surface.roughness = unit(material.roughness) * packed.g;
    surface.specular = unit(material.specular) * data(material.specular_texture).a;
    surface.reflectance = min(reflectance * vec3(tint(material.specular_color_texture)), 1.0f) * surface.specular;
    surface.emission = material.emission * vec3(tint(material.emission_texture));
    surface.transmission = unit(material.transmission) * data(material.transmission_texture).r;
    surface.subsurface = unit(material.subsurface);
    return surface;
}

}  // namespace dewdrop::trace
