#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include "scene/textures/texture_slots.hpp"

namespace dewdrop {

/// The texels of every level below a bitmap, down to 1x1, largest first.
using MipLevels = std::vector<uint8_t>;
/// What a bitmap from a pack has ready-made.
using MipLevelsByKind = std::map<TexelKind, MipLevels>;

inline glm::uvec2 next_mip_size(const glm::uvec2& size) {
    return glm::max(size / 2u, 1u);
}

inline size_t rgba_bytes(const glm::uvec2& size) {
    return size_t{4} * size.x * size.y;
}

/// Of the MipLevels of a bitmap of this size.
size_t mip_level_bytes(glm::uvec2 size);

/// Those that the bitmap came with, or else new ones. Throws if its bytes do not match its size.
std::shared_ptr<const MipLevels> mip_levels_of(const std::shared_ptr<const Bitmap>& bitmap, TexelKind kind);

}  // namespace dewdrop
