#pragma once

#include <cstdint>
#include <vector>

#include <dewdrop/image.hpp>

#include "gpu/resources.hpp"

namespace dewdrop::shading {

/// What a bitmap's bytes mean, which decides how they are averaged.
enum class TexelKind : uint8_t {
    data,
    color,             ///< sRGB, averaged as light.
    color_with_alpha,  ///< As `color`, but the colour of transparent texels does not bleed into the others.
};

struct Mipmaps {
    gpu::TextureShape shape;
    std::vector<uint8_t> texels;  ///< Every level down to 1x1, largest first.
};

/// Levels wider or taller than `max_size` are left out.
Mipmaps make_mipmaps(const Bitmap& bitmap, TexelKind kind, uint32_t max_size);

}  // namespace dewdrop::shading
