#include "shading/host_material.hpp"

#include <array>

#include "core/color.hpp"
#include "scene/textures/texture_slots.hpp"

namespace dewdrop::shading {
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

const std::array<float, 256>& srgb_levels() {
    static const auto levels = [] {
        std::array<float, 256> table{};
        for (size_t level = 0; level < table.size(); ++level) table[level] = srgb_to_linear(float(level) / 255);
        return table;
    }();
    return levels;
}

}  // namespace

vec4 sample_map(MaterialHandle material, uint32_t index, const SurfacePoint& point) {
    const MaterialSlot& slot = kMaterialSlots[index];
    const Texture& texture = material.source->*slot.texture;
    const Bitmap& image = *texture.image;
    const vec2 uv = texture.transform * vec3(texture.uv_set == 0 ? vec2(point.uvs) : vec2(point.uvs.z, point.uvs.w), 1);
    const TexelPair columns = texels_around(uv.x, image.width, texture.wrap_u, texture.smooth);
    const TexelPair rows = texels_around(uv.y, image.height, texture.wrap_v, texture.smooth);
    const std::array<float, 256>& from_srgb = srgb_levels();
    const auto texel = [&](uint32_t x, uint32_t y) {
        const uint8_t* bytes = &image.rgba[(size_t{y} * image.width + x) * 4];
        if (slot.kind == TexelKind::data) return vec4(bytes[0], bytes[1], bytes[2], bytes[3]) / 255.0f;
        return vec4(from_srgb[bytes[0]], from_srgb[bytes[1]], from_srgb[bytes[2]], bytes[3] / 255.0f);
    };
    // Not glm::mix, which can turn equal ends into a value between them and the next float.
    const auto blend = [](const vec4& from, const vec4& to, float share) { return from + (to - from) * share; };
    const auto row = [&](uint32_t y) {
        return blend(texel(columns.first, y), texel(columns.second, y), columns.blend);
    };
    return blend(row(rows.first), row(rows.second), rows.blend);
}

}  // namespace dewdrop::shading
