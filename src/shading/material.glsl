// Reads a material's factors and textures at a point. The rasteriser and the tracer both use it.
#ifndef DEWDROP_SHADING_MATERIAL_GLSL
#define DEWDROP_SHADING_MATERIAL_GLSL

#include "shading/material.h"

// A shader may define this as a constant mask of the maps that its scene uses, so that the others cost nothing.
#ifndef USED_MAPS
#define USED_MAPS 0xffffu
#endif

// Interpolated vertex attributes. Both UV sets lie side by side: the first in xy, the second in zw.
struct SurfacePoint {
    vec4 uvs;
    vec4 uvs_dx;  // Change per pixel; zero reads the sharpest mipmap.
    vec4 uvs_dy;
    vec4 color;
    vec3 normal;   // Unit length, out of the front face.
    vec4 tangent;  // Zero if the mesh has none.
};

struct Surface {
    vec3 color;
    float alpha;
    vec3 normal;  // Out of the front face.
    float metallic;
    float roughness;
    vec3 reflectance;  // Of the dielectric, head on.
    float specular;    // Of the dielectric, at grazing angles.
    vec3 emission;
    float occlusion;
    float transmission;
    float thickness;
    float subsurface;
};

bool has_map(uint flags, uint map) {
    return (USED_MAPS & (1u << map)) != 0u && (flags & (1u << map)) != 0u;
}

vec4 sample_map(MaterialAddress material, uint index, SurfacePoint point) {
    const GpuMap map = material.at[0].maps[index];
    const bool first = map.uv_set == 0u;
    return textureGrad(textures[nonuniformEXT(map.texture)],
                       map.transform * vec3(first ? point.uvs.xy : point.uvs.zw, 1),
                       mat2(map.transform) * (first ? point.uvs_dx.xy : point.uvs_dx.zw),
                       mat2(map.transform) * (first ? point.uvs_dy.xy : point.uvs_dy.zw));
}

// The base colour, and the alpha before the alpha mode is applied.
vec4 material_color(MaterialAddress material, SurfacePoint point) {
    vec4 color = material.at[0].color * point.color;
    if (has_map(material.at[0].flags, kColorMap)) color *= sample_map(material, kColorMap, point);
    return color;
}

// Applies the alpha mode.
float coverage_of(MaterialAddress material, float alpha) {
    const uint flags = material.at[0].flags;
    if ((flags & kMaterialMasked) != 0u) return step(material.at[0].alpha_cutoff, alpha);
    return (flags & kMaterialBlended) != 0u ? alpha : 1;
}

vec3 mapped_normal(MaterialAddress material, SurfacePoint point) {
    const vec3 across = point.tangent.xyz - point.normal * dot(point.normal, point.tangent.xyz);
    if (dot(across, across) < 1e-12) return point.normal;
    const vec3 tangent = normalize(across);
    const vec3 bitangent = cross(point.normal, tangent) * point.tangent.w;
    const vec3 texel = sample_map(material, kNormalMap, point).xyz * 2 - 1;
    const vec2 tilt = texel.xy * material.at[0].normal_scale;
    return normalize(tangent * tilt.x + bitangent * tilt.y + point.normal * max(texel.z, 1e-4));
}

Surface evaluate_material(MaterialAddress material, SurfacePoint point) {
    const uint flags = material.at[0].flags;
    const vec4 color = material_color(material, point);

    Surface surface;
    surface.color = color.rgb;
    surface.alpha = coverage_of(material, color.a);
    surface.normal = point.normal;
    surface.metallic = material.at[0].metallic;
    surface.roughness = material.at[0].roughness;
    surface.reflectance = material.at[0].reflectance;
    surface.specular = material.at[0].specular;
    surface.emission = material.at[0].emission;
    surface.occlusion = 1;
    surface.transmission = material.at[0].transmission;
    surface.thickness = material.at[0].thickness;
    surface.subsurface = material.at[0].subsurface;

    if (has_map(flags, kNormalMap)) surface.normal = mapped_normal(material, point);
    if (has_map(flags, kMetallicRoughnessMap)) {
        const vec4 texel = sample_map(material, kMetallicRoughnessMap, point);
        surface.roughness *= texel.g;
        surface.metallic *= texel.b;
    }
    if (has_map(flags, kOcclusionMap)) {
        surface.occlusion = mix(1, sample_map(material, kOcclusionMap, point).r, material.at[0].occlusion_strength);
    }
    if (has_map(flags, kEmissionMap)) surface.emission *= sample_map(material, kEmissionMap, point).rgb;
    if (has_map(flags, kSpecularMap)) surface.specular *= sample_map(material, kSpecularMap, point).a;
    if (has_map(flags, kSpecularColorMap)) surface.reflectance *= sample_map(material, kSpecularColorMap, point).rgb;
    if (has_map(flags, kTransmissionMap)) surface.transmission *= sample_map(material, kTransmissionMap, point).r;
    if (has_map(flags, kThicknessMap)) surface.thickness *= sample_map(material, kThicknessMap, point).g;
    surface.reflectance = min(surface.reflectance, 1) * surface.specular;

    if ((flags & kMaterialUnlit) != 0u) {
        surface.emission = surface.color;
        surface.color = surface.reflectance = vec3(0);
        surface.metallic = surface.specular = surface.transmission = 0;
    }
    return surface;
}

#endif
