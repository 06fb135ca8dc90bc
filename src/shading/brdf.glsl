// The reflection model: glTF's GGX over a Lambertian base, scaled so that a white surface loses no energy.
#ifndef DEWDROP_SHADING_BRDF_GLSL
#define DEWDROP_SHADING_BRDF_GLSL

#include "shading/material.glsl"

// The model's weights for one direction of view.
struct Lobes {
    float base;  // The share of light that passes the specular layer, to be multiplied by the surface's colour.
    vec3 f0;     // Schlick's two ends, scaled for multiple scattering, so they can exceed 1.
    vec3 f90;
    vec3 specular_albedo;
};

// See GgxAlbedo. `table` is the slot of its texture.
vec2 ggx_albedo(uint table, float cos_view, float roughness) {
    const float size = 32;
    return textureLod(textures[table], (vec2(sqrt(cos_view), roughness) * (size - 1) + 0.5) / size, 0).xy;
}

Lobes make_lobes(Surface surface, float cos_view, uint albedo_table) {
    const vec2 albedo = ggx_albedo(albedo_table, cos_view, surface.roughness);
    const float lost = 1 / (albedo.x + albedo.y) - 1;
    const vec3 dielectric_gain = 1 + surface.reflectance * lost;
    const vec3 metal_gain = 1 + surface.color * lost;
    const vec3 dielectric_albedo = (surface.reflectance * albedo.x + surface.specular * albedo.y) * dielectric_gain;

    Lobes lobes;
    lobes.base = (1 - surface.metallic) * (1 - max(dielectric_albedo.r, max(dielectric_albedo.g, dielectric_albedo.b)));
    lobes.f0 = mix(surface.reflectance * dielectric_gain, surface.color * metal_gain, surface.metallic);
    lobes.f90 = mix(surface.specular * dielectric_gain, metal_gain, surface.metallic);
    lobes.specular_albedo = lobes.f0 * albedo.x + lobes.f90 * albedo.y;
    return lobes;
}

// Takes the squared sine from a cross product, since 1 - cos^2 has no digits left inside a narrow highlight.
float ggx_distribution(vec3 normal, vec3 halfway, float alpha) {
    const vec3 sine = cross(normal, halfway);
    const float scaled_cosine = dot(normal, halfway) * alpha;
    const float root = alpha / (dot(sine, sine) + scaled_cosine * scaled_cosine);
    return root * root / kPi;
}

// Height-correlated Smith masking, over 4 cos_view cos_light.
float ggx_visibility(float cos_view, float cos_light, float alpha) {
    const float alpha2 = alpha * alpha;
    return 0.5 / (cos_light * sqrt(mix(cos_view * cos_view, 1, alpha2)) +
                  cos_view * sqrt(mix(cos_light * cos_light, 1, alpha2)));
}

vec3 schlick_fresnel(vec3 f0, vec3 f90, float cosine) {
    const float grazing = clamp(1 - cosine, 0, 1);
    return mix(f0, f90, grazing * grazing * grazing * grazing * grazing);
}

// Both directions point away from the surface and lie above it. `alpha` is above 0.
vec3 specular_brdf(Lobes lobes, float alpha, vec3 normal, vec3 to_viewer, vec3 to_light) {
    const vec3 halfway = normalize(to_viewer + to_light);
    return schlick_fresnel(lobes.f0, lobes.f90, dot(to_viewer, halfway)) * ggx_distribution(normal, halfway, alpha) *
           ggx_visibility(max(dot(normal, to_viewer), 1e-4), dot(normal, to_light), alpha);
}

#endif
