#include "shading/material_store.hpp"

#include <array>

#include "shading/material_record.hpp"

namespace dewdrop::shading {
namespace {

gpu::Addressing addressing_of(Wrap wrap) {
    constexpr std::array modes{gpu::Addressing::repeat, gpu::Addressing::clamp, gpu::Addressing::mirror};
    return modes[size_t(wrap)];
}

gpu::Sampling sampling_of(const Texture& texture) {
    using enum gpu::MipmapMode;
    constexpr std::pair<bool, gpu::MipmapMode> filters[] = {{true, linear},   {true, nearest}, {false, linear},
                                                            {false, nearest}, {true, none},    {false, none}};
    const auto [is_smooth, mipmaps] = filters[size_t(texture.min_filter)];
    return {addressing_of(texture.wrap_u), addressing_of(texture.wrap_v), texture.smooth, true, is_smooth, mipmaps};
}

}  // namespace

std::shared_ptr<const ResidentMaterial> MaterialStore::get(const std::shared_ptr<const Material>& material) {
    return materials_.get(material.get(), {material}, [&] { return upload(material); });
}

ResidentMaterial MaterialStore::upload(const std::shared_ptr<const Material>& material) {
    ResidentMaterial resident;
    GpuMaterial record = pack_material(*material);
    const auto maps = maps_of(*material);
    for (uint32_t map = 0; map < kMapCount; ++map) {
        const auto [texture, kind] = maps[map];
        if (!texture->image) continue;
        resident.slots.push_back(bind(*texture, kind));
        record.maps[map].texture = resident.slots.back()->index();
    }
    resident.flags = record.flags;
    resident.record = device_.upload(std::span(&record, 1));
    return resident;
}

std::shared_ptr<const gpu::TextureSlot> MaterialStore::bind(const Texture& texture, TexelKind kind) {
    const auto image = images_.get({texture.image.get(), kind}, [&] {
        const Mipmaps mipmaps = make_mipmaps(texture.image, kind, device_.max_texture_size());
        return ResidentImage{texture.image, device_.upload_texture(mipmaps.shape, as_bytes(std::span(mipmaps.texels)))};
    });
    const gpu::Sampling sampling = sampling_of(texture);
    const auto bound = bound_images_.get({image.get(), sampling}, [&] {
        return BoundImage{image, device_.bind(image->texture, sampling)};
    });
    return {bound, &bound->slot};
}

}  // namespace dewdrop::shading
