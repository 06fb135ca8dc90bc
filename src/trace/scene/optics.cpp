#include "trace/scene/optics.hpp"

#include <map>

#include <tbb/parallel_for.h>

#include "shader/code.hpp"
#include "shading/material_record.hpp"
#include "trace/scene/particle_meshes.hpp"
#include "trace/transport/bsdf.h"

namespace dewdrop::trace {
namespace {

uint32_t optics_flags(const Material& material) {
    const bool has_holes = is_cut_out(material);
    const uint32_t glass = material.thickness > 0 ? kVolume : kThinWall;
    const bool emits = material.unlit || material.emission != vec3(0);
    const uint32_t particle = kParticle | (material.transmission > 0 ? kGlow : 0);
    return (emits ? kEmissive : 0) | (material.name == kParticleMaterial ? particle : 0) |
           (material.shadow_catcher ? kShadowCatcher : 0) |
           (material.subsurface > 0 || material.diffuse_transmission > 0 ? kTranslucent : 0) |
           ((pack_material(material).flags & kMaterialFinished) != 0 ? kFinished : 0) |
           (material.double_sided ? kDoubleSided : 0) | (material.unlit ? kUnlit : 0) | (has_holes ? kCutOut : 0) |
           (material.transmission > 0 ? glass | kSeeThrough : 0) |
           (material.alpha_mode == AlphaMode::blend ? kSeeThrough : 0) |
           (has_holes || material.shader || material.emission_texture.image ? kVaryingEmission : 0);
}

/// The share of light that the facets of white glass send on without meeting another facet.
float glass_albedo(float eta, float cosine, float alpha) {
    constexpr uint32_t kPoints = 233;  // This and the step are Fibonacci numbers, which makes an even lattice.
    constexpr uint32_t kStep = 144;
    const vec3 view(root_or_zero(1 - square(cosine)), 0, cosine);
    const Bsdf glass{.opaque = {.view = view, .alpha = alpha}, .glass = 1, .eta = eta, .fresnel_strength = 1};
    const float seen = cosine + smith_root(cosine, alpha);
    float sum = 0;
    for (uint32_t point = 0; point < kPoints; ++point) {
        const vec3 facet =
            sample_visible_normal(view, alpha, (vec2(point, point * kStep % kPoints) + 0.5f) / float{kPoints});
        const auto unshadowed = [&](float u) {
            const float leaving = std::abs(sample_glass(glass, facet, u).direction.z);
            return 2 * seen * leaving * ggx_visibility(cosine, leaving, alpha);
        };
        sum += mix(unshadowed(kJustUnderOne), unshadowed(0), dielectric_fresnel(dot(view, facet), eta));
    }
    return sum / kPoints;
}

void append_glass_table(float ior, std::vector<float>& table) {
    constexpr uint32_t kSide = kGlassTableSize * kGlassTableSize;
    const size_t first = table.size();
    table.resize(first + 2 * kSide);
    tbb::parallel_for(0U, 2 * kSide, [&](uint32_t index) {
        const vec2 place = vec2(index % kGlassTableSize, index % kSide / kGlassTableSize) / (kGlassTableSize - 1.0f);
        table[first + index] =
            glass_albedo(index < kSide ? ior : 1 / ior, max(place.x, 1e-3f), max(square(place.y), kLeastAlpha));
    });
}

}  // namespace

OpticsTable make_optics(std::span<const std::shared_ptr<const Material>> materials) {
    OpticsTable table;
    std::map<float, uint32_t> glass_tables;
    for (const auto& material : materials) {
        // At an index of exactly 1, every facet would refract into the same direction.
        constexpr float kLeastIor = 1.001f;
        const GpuMaterial record = pack_material(*material);
        Optics optics{.emission = material->emission,
                      .flags = optics_flags(*material),
                      .absorption = record.absorption,
                      .ior = max(material->ior, kLeastIor)};
        const bool may_be_rough = material->shader || square(record.factors.roughness) >= kLeastAlpha;
        if ((optics.flags & kVolume) != 0 && may_be_rough) {
            // Indices that are nearly equal share a table, which bounds the work for any number of materials.
            const float rounded = max(std::exp2(std::round(std::log2(optics.ior) * 64) / 64), kLeastIor);
            const auto [entry, is_new] = glass_tables.try_emplace(rounded, table.glass_albedo.size());
            if (is_new) append_glass_table(rounded, table.glass_albedo);
            optics.glass_table = entry->second;
        }
        table.optics.push_back(optics);
        table.any_flags |= optics.flags;
        table.all_flags &= optics.flags;
        if (material->shader || material->metallic > 0.5f) {
            const bool varies = material->shader || material->metallic_roughness_texture.image;
            table.smoothest_metal = min(table.smoothest_metal, varies ? 0 : material->roughness);
        }
    }
    return table;
}

}  // namespace dewdrop::trace
