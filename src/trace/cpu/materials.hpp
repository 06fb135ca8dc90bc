// The CPU's counterparts of shading/material.glsl and shading/brdf.glsl, under the same names.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include <dewdrop/material.hpp>

#include "shading/ggx_albedo.hpp"
#include "trace/accel/primitives.h"

namespace dewdrop::trace {

struct Surface {
    vec3 color;
    float alpha;  ///< After the alpha mode.
    vec3 normal;
    float metallic;
    float roughness;
    vec3 reflectance;  ///< Of the dielectric, head on,
    float specular;    ///< and at grazing angles.
    vec3 emission;
    float transmission;
    float subsurface;
};

bool has_textures(const Material& material);

/// Reads materials at a point, filtering their textures bilinearly.
class CpuMaterials {
public:
    explicit CpuMaterials(std::span<const std::shared_ptr<const Material>> materials = {});

    Surface surface(uint32_t index, const VertexExtras& where, const vec3& normal) const {
        const Entry& entry = entries_[index];
        if (entry.is_textured || where.color != vec4(1)) return evaluate(*entry.material, where, normal);
        Surface result = entry.plain;
        result.normal = normal;
        return result;
    }

    /// Without a normal, for a mesh with no extras.
    const Surface& plain(uint32_t index) const { return entries_[index].plain; }

    float coverage(uint32_t index, const VertexExtras& where) const;

private:
    enum class Encoding : uint8_t { linear, srgb };

    struct Entry {
        std::shared_ptr<const Material> material;
        bool is_textured = false;
        Surface plain{};  ///< All over, if nothing varies.
    };

    vec4 read(const Texture& texture, Encoding encoding, const VertexExtras& where) const;
    Surface evaluate(const Material& material, const VertexExtras& where, const vec3& normal) const;

    std::vector<Entry> entries_;
    std::array<float, 256> from_srgb_{};
};

using MaterialsView = const CpuMaterials*;
using AlbedoTable = const shading::GgxAlbedo*;
#define ALBEDO_TABLE(table) (table)

/// `where.tangent` and `normal` are in the world.
inline Surface surface_at(MaterialsView materials, uint32_t index, const VertexExtras& where, const vec3& normal) {
    return materials->surface(index, where, normal);
}

inline float coverage_at(MaterialsView materials, uint32_t index, const VertexExtras& where) {
    return materials->coverage(index, where);
}

struct Lobes {
    float base;
    vec3 f0;
    vec3 f90;
    vec3 specular_albedo;
};

inline vec2 ggx_albedo(AlbedoTable table, float cos_view, float roughness) {
    return table->at(cos_view, roughness);
}

inline Lobes make_lobes(const Surface& surface, float cos_view, AlbedoTable table) {
    const vec2 albedo = ggx_albedo(table, cos_view, surface.roughness);
    const float lost = 1 / (albedo.x + albedo.y) - 1;
    const vec3 coat_gain = 1.0f + surface.reflectance * lost;
    const vec3 metal_gain = 1.0f + surface.color * lost;
    const vec3 f0 = mix(surface.reflectance * coat_gain, surface.color * metal_gain, surface.metallic);
    const vec3 f90 = mix(surface.specular * coat_gain, metal_gain, surface.metallic);
    const float coat_albedo = largest((surface.reflectance * albedo.x + surface.specular * albedo.y) * coat_gain);
    return {(1 - surface.metallic) * (1 - coat_albedo), f0, f90, f0 * albedo.x + f90 * albedo.y};
}

inline float ggx_distribution(const vec3& normal, const vec3& halfway, float alpha) {
    const vec3 sine = cross(normal, halfway);
    return square(alpha / (dot(sine, sine) + square(dot(normal, halfway) * alpha))) * (1 / kPi);
}

inline float ggx_visibility(float cos_view, float cos_light, float alpha) {
    const auto root = [alpha](float cosine) { return std::sqrt(mix(square(cosine), 1.0f, square(alpha))); };
    return 0.5f / (cos_light * root(cos_view) + cos_view * root(cos_light));
}

inline vec3 schlick_fresnel(const vec3& f0, const vec3& f90, float cosine) {
    const float grazing = clamp(1 - cosine, 0.0f, 1.0f);
    return mix(f0, f90, square(square(grazing)) * grazing);
}

}  // namespace dewdrop::trace
