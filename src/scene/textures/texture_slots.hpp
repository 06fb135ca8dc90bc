#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include <dewdrop/material.hpp>

#include "scene/textures/texture_slots.h"

namespace dewdrop {

/// What a bitmap's bytes mean, which decides how they are averaged.
enum class TexelKind : uint8_t {
    data,
    color,             ///< sRGB, averaged as light.
    color_with_alpha,  ///< As `color`, but the colour of transparent texels does not bleed into the others.
};

/// One of the textures that every material has room for.
struct MaterialSlot {
    std::string_view name;
    Texture Material::*texture = nullptr;
    TexelKind kind = TexelKind::data;
};

inline constexpr auto kMaterialSlots = [] {
    std::array<MaterialSlot, TEXTURE_SLOT_COUNT> slots;
#define DESCRIBE_SLOT(index, constant, field, kind) \
    std::get<index>(slots) = {#field, &Material::field, TexelKind::kind};
    FOR_EACH_TEXTURE_SLOT(DESCRIBE_SLOT)
#undef DESCRIBE_SLOT
    return slots;
}();

/// A material's own textures, slot by slot, and what the bytes of each mean.
inline auto maps_of(const Material& material) {
    std::array<std::pair<const Texture*, TexelKind>, kMaterialSlots.size()> maps;
    for (size_t index = 0; index < maps.size(); ++index) {
        const MaterialSlot& slot = kMaterialSlots[index];
        const bool ignores_alpha = slot.kind == TexelKind::color_with_alpha && material.alpha_mode == AlphaMode::opaque;
        maps[index] = {&(material.*slot.texture), ignores_alpha ? TexelKind::color : slot.kind};
    }
    return maps;
}

}  // namespace dewdrop
