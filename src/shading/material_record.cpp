#include "shading/material_record.hpp"

#include "scene/finish.hpp"
#include "scene/textures/texture_slots.hpp"
#include "shader/code.hpp"

namespace dewdrop::shading {
namespace {

static_assert(1u << kMapCount <= kMaterialMasked && sizeof(GpuMaterial) % 16 == 0);

/// NaN becomes 0, since some of these index tables.
float unit_share(float value) {
    return value > 0 ? min(value, 1.0f) : 0;
}

Finish finish_of(const Material& material) {
    const float turn = glm::radians(material.anisotropy_rotation);
    return {.coat = unit_share(material.clearcoat),
            .coat_roughness = unit_share(material.clearcoat_roughness),
            .sheen = clamp(material.sheen_color, 0.0f, 1.0f),
            .sheen_roughness = unit_share(material.sheen_roughness),
            .grain = {std::cos(turn), std::sin(turn), 0},
            .anisotropy = unit_share(material.anisotropy),
            .film = unit_share(material.iridescence),
            .film_ior = clamp(material.iridescence_ior, 1.0f, kHighestFilmIor),
            .film_thickness = clamp(material.iridescence_thickness, 0.0f, kThickestFilm),
            .backlight_color = clamp(material.diffuse_transmission_color, 0.0f, 1.0f),
            .backlight = unit_share(material.diffuse_transmission),
            .dispersion = max(material.dispersion, 0.0f)};
}

bool may_have_finish(const Material& material) {
    const bool by_shader = material.shader && material.shader->code && material.shader->code->sets_finish;
    return !material.unlit && (has_finish(material) || by_shader);
}

Surface factors_of(const Material& material) {
    const float amplitude = (material.ior - 1) / (material.ior + 1);
    return {.color = max(vec3(material.color), 0.0f),
            .alpha = material.color.a,
            .emission = material.emission,
            .metallic = unit_share(material.metallic),
            .reflectance = amplitude * amplitude * material.specular_color,
            .specular = unit_share(material.specular),
            .roughness = unit_share(material.roughness),
            .transmission = unit_share(material.transmission),
            .thickness = material.thickness,
            .subsurface = unit_share(material.subsurface),
            .occlusion = 1,
            .finish = material.unlit ? no_finish({}) : finish_of(material)};
}

uint32_t mode_flags(const Material& material) {
    return (material.alpha_mode == AlphaMode::mask ? kMaterialMasked : 0) |
           (material.alpha_mode == AlphaMode::blend ? kMaterialBlended : 0) |
           (material.double_sided ? kMaterialDoubleSided : 0) | (material.unlit ? kMaterialUnlit : 0) |
           (may_have_finish(material) ? kMaterialFinished : 0);
}

}  // namespace

GpuMaterial pack_material(const Material& material) {
    GpuMaterial record{.factors = factors_of(material),
                       .absorption = -glm::log(clamp(material.attenuation_color, 1e-6f, 1.0f)) /
                                     max(material.attenuation_distance, 1e-12f),
                       .ior = material.ior,
                       .flags = mode_flags(material),
                       .normal_scale = material.normal_scale,
                       .occlusion_strength = unit_share(material.occlusion_strength),
                       .alpha_cutoff = material.alpha_cutoff,
                       .coat_normal_scale = material.clearcoat_normal_scale,
                       .thinnest_film = clamp(material.iridescence_thinnest, 0.0f, kThickestFilm)};
    for (uint32_t map = 0; map < kMapCount; ++map) {
        const Texture& texture = material.*kMaterialSlots[map].texture;
        if (!texture.image) continue;
        record.maps[map] = {.transform = texture.transform, .uv_set = texture.uv_set};
        record.flags |= 1u << map;
    }
    return record;
}

}  // namespace dewdrop::shading
