#include "shading/material_store.hpp"

#include <array>

namespace dewdrop::shading {
namespace {

uint32_t mode_flags(const Material& material) {
    return (material.alpha_mode == AlphaMode::mask ? kMaterialMasked : 0) |
           (material.alpha_mode == AlphaMode::blend ? kMaterialBlended : 0) |
           (material.double_sided ? kMaterialDoubleSided : 0) | (material.unlit ? kMaterialUnlit : 0);
}

GpuMaterial pack_factors(const Material& material) {
    const float amplitude = (material.ior - 1) / (material.ior + 1);
    const auto unit = [](float value) { return glm::clamp(value, 0.0f, 1.0f); };
    return {.color = material.color,
            .emission = material.emission,
            .flags = mode_flags(material),
            .reflectance = amplitude * amplitude * material.specular_color,
            .specular = unit(material.specular),
            .metallic = unit(material.metallic),
            .roughness = unit(material.roughness),
            .normal_scale = material.normal_scale,
            .occlusion_strength = unit(material.occlusion_strength),
            .absorption = -glm::log(glm::max(material.attenuation_color, 1e-6f)) / material.attenuation_distance,
            .ior = material.ior,
            .transmission = unit(material.transmission),
            .thickness = material.thickness,
            .subsurface = unit(material.subsurface),
            .alpha_cutoff = material.alpha_cutoff};
}

gpu::Addressing addressing_of(Wrap wrap) {
    constexpr std::array modes{gpu::Addressing::repeat, gpu::Addressing::clamp, gpu::Addressing::mirror};
    return modes[size_t(wrap)];
}

}  // namespace

std::shared_ptr<const ResidentMaterial> MaterialStore::get(const std::shared_ptr<const Material>& material) {
    return materials_.get(material.get(), [&] { return upload(material); });
}

ResidentMaterial MaterialStore::upload(const std::shared_ptr<const Material>& material) {
    ResidentMaterial resident{.source = material};
    GpuMaterial record = pack_factors(*material);
    const auto maps = maps_of(*material);
    static_assert(std::tuple_size_v<decltype(maps)> == kMapCount);
    for (uint32_t map = 0; map < kMapCount; ++map) {
        const auto [texture, kind] = maps[map];
        if (!texture->image) continue;
        resident.slots.push_back(bind(*texture, kind));
        record.maps[map] = {texture->transform, resident.slots.back()->index(), texture->uv_set};
        record.flags |= 1u << map;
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
    const gpu::Sampling sampling{addressing_of(texture.wrap_u), addressing_of(texture.wrap_v), texture.smooth, true};
    const auto bound = bound_images_.get({image.get(), sampling}, [&] {
        return BoundImage{image, device_.bind(image->texture, sampling)};
    });
    return {bound, &bound->slot};
}

}  // namespace dewdrop::shading
