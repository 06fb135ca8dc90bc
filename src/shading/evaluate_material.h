// Reads a material's factors and textures at a point, for the rasteriser and for both tracers.
#ifndef DEWDROP_SHADING_EVALUATE_MATERIAL_H
#define DEWDROP_SHADING_EVALUATE_MATERIAL_H

// Each processor has its own MaterialHandle and sample_map(), since only the GPU has texture units.
#ifdef __cplusplus
#include "shading/host_material.hpp"
#else
#include "shading/sample_map.glsl"
#endif

// A shader may define this as a constant mask of the maps that its scene uses, so that the others cost nothing.
// kMaterialFinished counts among them.
#ifndef USED_MAPS
#define USED_MAPS (kAllMaps | kMaterialFinished)
#endif
#define USES_FINISHES ((USED_MAPS & kMaterialFinished) != 0u)

SHARED_BEGIN(dewdrop::shading)

SHARED_FUNCTION bool has_map(uint flags, uint map) {
    return (USED_MAPS & (1u << map)) != 0u && (flags & (1u << map)) != 0u;
}

// The base colour, and the alpha before the alpha mode is applied.
SHARED_FUNCTION vec4 material_color(MaterialHandle material, IN(SurfacePoint) point) {
    vec4 color = vec4(material.at[0].factors.color, material.at[0].factors.alpha) * max(point.color, 0.0f);
    if (has_map(material.at[0].flags, kColorMap)) color *= sample_map(material, kColorMap, point);
    return color;
}

// Applies the alpha mode.
SHARED_FUNCTION float coverage_of(MaterialHandle material, float alpha) {
    const uint flags = material.at[0].flags;
    if ((flags & kMaterialMasked) != 0u) return alpha < material.at[0].alpha_cutoff ? 0.0f : 1.0f;
    return (flags & kMaterialBlended) != 0u ? alpha : 1.0f;
}

// From the plane of the tangent and the bitangent to the world. Zero if there are none.
SHARED_FUNCTION vec3 along_surface(IN(SurfacePoint) point, vec2 offset) {
    const vec3 across = vec3(point.tangent) - point.normal * dot(point.normal, vec3(point.tangent));
    if (dot(across, across) < 1e-12f) return vec3(0.0f);
    const vec3 tangent = normalize(across);
    return tangent * offset.x + cross(point.normal, tangent) * point.tangent.w * offset.y;
}

SHARED_FUNCTION vec3 mapped_normal(MaterialHandle material, uint map, float scale, IN(SurfacePoint) point) {
    const vec3 texel = vec3(sample_map(material, map, point)) * 2.0f - 1.0f;
    return normalize(along_surface(point, vec2(texel) * scale) + point.normal * max(texel.z, 1e-4f));
}

SHARED_FUNCTION Finish evaluate_finish(MaterialHandle material, IN(SurfacePoint) point) {
    const uint flags = material.at[0].flags;
    Finish finish = material.at[0].factors.finish;
    if (has_map(flags, kCoatMap)) finish.coat *= sample_map(material, kCoatMap, point).r;
    if (has_map(flags, kCoatRoughnessMap)) finish.coat_roughness *= sample_map(material, kCoatRoughnessMap, point).g;
    finish.coat_normal = has_map(flags, kCoatNormalMap)
                             ? mapped_normal(material, kCoatNormalMap, material.at[0].coat_normal_scale, point)
                             : point.normal;
    if (has_map(flags, kSheenColorMap)) finish.sheen *= vec3(sample_map(material, kSheenColorMap, point));
    if (has_map(flags, kSheenRoughnessMap)) finish.sheen_roughness *= sample_map(material, kSheenRoughnessMap, point).a;

    vec2 grain = vec2(finish.grain);
    if (has_map(flags, kAnisotropyMap)) {
        const vec4 texel = sample_map(material, kAnisotropyMap, point);
        const vec2 painted = vec2(texel) * 2.0f - 1.0f;
        grain = grain * painted.x + vec2(-grain.y, grain.x) * painted.y;
        finish.anisotropy *= texel.b;
    }
    finish.grain = along_surface(point, grain);

    if (has_map(flags, kFilmMap)) finish.film *= sample_map(material, kFilmMap, point).r;
    if (has_map(flags, kFilmThicknessMap)) {
        finish.film_thickness =
            mix(material.at[0].thinnest_film, finish.film_thickness, sample_map(material, kFilmThicknessMap, point).g);
    }
    if (has_map(flags, kBacklightMap)) finish.backlight *= sample_map(material, kBacklightMap, point).a;
    if (has_map(flags, kBacklightColorMap))
        finish.backlight_color *= vec3(sample_map(material, kBacklightColorMap, point));
    return finish;
}

SHARED_FUNCTION Surface evaluate_material(MaterialHandle material, IN(SurfacePoint) point) {
    const uint flags = material.at[0].flags;
    const vec4 color = material_color(material, point);

    Surface surface = material.at[0].factors;
    surface.color = vec3(color);
    surface.alpha = coverage_of(material, color.w);
    surface.normal = has_map(flags, kNormalMap)
                         ? mapped_normal(material, kNormalMap, material.at[0].normal_scale, point)
                         : point.normal;
    if (has_map(flags, kMetallicRoughnessMap)) {
        const vec4 texel = sample_map(material, kMetallicRoughnessMap, point);
        surface.roughness *= texel.g;
        surface.metallic *= texel.b;
    }
    if (has_map(flags, kOcclusionMap))
        surface.occlusion = mix(1.0f, sample_map(material, kOcclusionMap, point).r, material.at[0].occlusion_strength);
    if (has_map(flags, kEmissionMap)) surface.emission *= vec3(sample_map(material, kEmissionMap, point));
    if (has_map(flags, kSpecularMap)) surface.specular *= sample_map(material, kSpecularMap, point).a;
    if (has_map(flags, kSpecularColorMap)) surface.reflectance *= vec3(sample_map(material, kSpecularColorMap, point));
    if (has_map(flags, kTransmissionMap)) surface.transmission *= sample_map(material, kTransmissionMap, point).r;
    if (has_map(flags, kThicknessMap)) surface.thickness *= sample_map(material, kThicknessMap, point).g;
    surface.reflectance = min(surface.reflectance, 1.0f) * surface.specular;
    if (USES_FINISHES && (flags & kMaterialFinished) != 0u) {
        surface.finish = evaluate_finish(material, point);
        // Glass is isotropic.
        surface.finish.anisotropy *= 1.0f - surface.transmission * (1.0f - surface.metallic);
    }

    if ((flags & kMaterialUnlit) != 0u) {
        surface.emission = surface.color;
        surface.color = surface.reflectance = vec3(0.0f);
        surface.metallic = surface.specular = surface.transmission = 0.0f;
    }
    return surface;
}

SHARED_END

#endif
