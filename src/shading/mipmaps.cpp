#include "shading/mipmaps.hpp"

#include <bit>

namespace dewdrop::shading {

Mipmaps make_mipmaps(const std::shared_ptr<const Bitmap>& bitmap, TexelKind kind, uint32_t max_size) {
    const std::shared_ptr<const MipLevels> smaller = mip_levels_of(bitmap, kind);
    glm::uvec2 size(bitmap->width, bitmap->height);
    while (std::max(size.x, size.y) > max_size) size = next_mip_size(size);

    Mipmaps mipmaps{{size.x, size.y, uint32_t(std::bit_width(std::max(size.x, size.y))),
                     kind == TexelKind::data ? gpu::Format::rgba8 : gpu::Format::rgba8_srgb}};
    const size_t bytes = rgba_bytes(size) + mip_level_bytes(size);
    std::vector<uint8_t>& texels = mipmaps.texels;
    texels.reserve(bytes);
    if (bytes > smaller->size()) texels.assign(bitmap->rgba.begin(), bitmap->rgba.end());
    texels.insert(texels.end(), smaller->end() - (bytes - texels.size()), smaller->end());
    return mipmaps;
}

}  // namespace dewdrop::shading
