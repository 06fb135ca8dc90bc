#pragma once

#include <cstdint>
#include <vector>

#include "gpu/resources.hpp"
#include "scene/textures/mip_levels.hpp"

namespace dewdrop::shading {

struct Mipmaps {
    gpu::TextureShape shape;
    std::vector<uint8_t> texels;  ///< Every level down to 1x1, largest first.
};

/// Levels wider or taller than `max_size` are left out.
Mipmaps make_mipmaps(const std::shared_ptr<const Bitmap>& bitmap, TexelKind kind, uint32_t max_size);

}  // namespace dewdrop::shading
