// How a surface scatters light: the real-time renderer's reflection model, and glass.
#ifndef DEWDROP_TRACE_TRANSPORT_BSDF_H
#define DEWDROP_TRACE_TRANSPORT_BSDF_H

#include "trace/transport/contact.h"

SHARED_BEGIN(dewdrop::trace)

/// A surface with less GGX alpha than this is perfectly smooth.
const float kLeastAlpha = 1e-3f;
const float kLeastMirrorCosine = 0.01f;

/// Scattering toward one viewer. Local directions have the shading normal as +Z, and point away from the surface.
struct Bsdf {
    mat3 frame;
    vec3 face_normal;
    vec3 view;    ///< Local.
    float alpha;  ///< 0 if smooth.

    vec3 diffuse;
    float translucency;  ///< The share of diffuse light that leaves by the other side.
    Lobes lobes;         ///< The specular reflection of what is not glass.

    float glass;  ///< Its share of the surface, raised by what its facets would lose.
    vec3 tint;
    float eta;  ///< The index of refraction beyond the surface over that on the viewer's side.
    float fresnel_strength;
    bool is_thin;

    vec3 chances;  ///< Of sampling the diffuse, specular and glass parts.
};

struct BsdfValue {
    vec3 value;     ///< Times the cosine at the light.
    float density;  ///< With which `sample_bsdf` gives this direction.
};

struct BsdfSample {
    vec3 direction;
    float density;  ///< 0 for the single direction of a smooth part.
    vec3 weight;    ///< Value over density.
    bool crosses_pane;
};

/// The exact share of unpolarised light that a dielectric reflects.
SHARED_FUNCTION float dielectric_fresnel(float cosine, float eta) {
    float scaled_squared = eta * eta - 1.0f + cosine * cosine;
    if (scaled_squared <= 0.0f) return 1.0f;
    float scaled = sqrt(scaled_squared);
    float across = (cosine - scaled) / (cosine + scaled);
    float along = (eta * eta * cosine - scaled) / (eta * eta * cosine + scaled);
    return 0.5f * (across * across + along * along);
}

SHARED_FUNCTION float glass_reflectance(IN(Bsdf) bsdf, float cosine) {
    float exact = dielectric_fresnel(cosine, bsdf.eta);
    return exact < 1.0f ? exact * bsdf.fresnel_strength : 1.0f;
}

SHARED_FUNCTION float rough_glass_albedo(FloatView table, uint first, float cosine, float roughness) {
    vec2 place = min(vec2(cosine, roughness), 0.9999f) * float(kGlassTableSize - 1U);
    vec2 blend = place - floor(place);
    uint low = first + uint(place.y) * kGlassTableSize + uint(place.x);
    uint high = low + kGlassTableSize;
    return mix(mix(table.at[low], table.at[low + 1U], blend.x), mix(table.at[high], table.at[high + 1U], blend.x),
               blend.y);
}

/// Turns a shading normal toward the viewer as far as is needed for its mirror direction to clear the face.
SHARED_FUNCTION vec3 reflecting_normal(vec3 normal, vec3 face_normal, vec3 to_viewer) {
    vec3 mirrored = reflect(-to_viewer, normal);
    float shortfall = min(0.5f * dot(to_viewer, face_normal), kLeastMirrorCosine) - dot(mirrored, face_normal);
    if (shortfall <= 0.0f) return normal;
    return direction_or(to_viewer + direction_or(mirrored + face_normal * shortfall, face_normal), face_normal);
}

SHARED_FUNCTION void add_glass(IN(SceneView) scene, IN(Contact) contact, float share, INOUT(Bsdf) bsdf) {
    bsdf.is_thin = (contact.optics.flags & kVolume) == 0U;
    bool from_inside = !bsdf.is_thin && !contact.is_front;
    bsdf.eta = from_inside ? 1.0f / contact.optics.ior : contact.optics.ior;
    // A solid is tinted once on the way in and once on the way out.
    bsdf.tint = bsdf.is_thin ? contact.surface.color : sqrt(contact.surface.color);
    bsdf.fresnel_strength = contact.surface.specular;
    bsdf.glass = share;
    if (bsdf.alpha == 0.0f) return;
    if (bsdf.is_thin) {
        vec2 albedo = ggx_albedo(ALBEDO_TABLE(scene.ggx_albedo), bsdf.view.z, contact.surface.roughness);
        bsdf.glass /= albedo.x + albedo.y;
    } else {
        uint first = contact.optics.glass_table + (from_inside ? kGlassTableSize * kGlassTableSize : 0U);
        bsdf.glass /= rough_glass_albedo(scene.glass_albedo, first, bsdf.view.z, contact.surface.roughness);
    }
}

SHARED_FUNCTION void balance_chances(INOUT(Bsdf) bsdf) {
    bsdf.chances /= max(bsdf.chances.x + bsdf.chances.y + bsdf.chances.z, 1e-30f);
}

SHARED_FUNCTION Bsdf make_bsdf(IN(SceneView) scene, IN(Contact) contact, vec3 to_viewer) {
    float glass = contact.surface.transmission * (1.0f - contact.surface.metallic);
    bool is_matte = contact.surface.specular == 0.0f && contact.surface.metallic == 0.0f && glass == 0.0f;
    vec3 normal = contact.surface.normal;
    if (!is_matte) normal = reflecting_normal(normal, contact.face_normal, to_viewer);

    Lobes no_lobes = {1.0f, vec3(0.0f), vec3(0.0f), vec3(0.0f)};
    Bsdf bsdf = {basis_around(normal),
                 contact.face_normal,
                 vec3(0.0f, 0.0f, 1.0f),
                 0.0f,
                 contact.surface.color,
                 0.5f * contact.surface.subsurface,
                 no_lobes,
                 0.0f,
                 vec3(0.0f),
                 1.0f,
                 0.0f,
                 false,
                 vec3(largest(contact.surface.color) > 0.0f ? 1.0f : 0.0f, 0.0f, 0.0f)};
    if (is_matte) return bsdf;

    bsdf.view = to_viewer * bsdf.frame;
    bsdf.view.z = max(bsdf.view.z, 1e-4f);
    bsdf.alpha = square(contact.surface.roughness) < kLeastAlpha ? 0.0f : square(contact.surface.roughness);
    float opaque = 1.0f - glass;
    Surface rest = contact.surface;
    rest.metallic = min(rest.metallic / max(opaque, 1e-9f), 1.0f);
    if (opaque > 0.0f) bsdf.lobes = make_lobes(rest, bsdf.view.z, ALBEDO_TABLE(scene.ggx_albedo));
    bsdf.lobes.f0 *= opaque;
    bsdf.lobes.f90 *= opaque;
    bsdf.diffuse *= opaque * max(bsdf.lobes.base, 0.0f);
    if (glass > 0.0f) add_glass(scene, contact, glass, bsdf);
    bsdf.chances = vec3(largest(bsdf.diffuse), opaque * largest(bsdf.lobes.specular_albedo), glass);
    balance_chances(bsdf);
    return bsdf;
}

/// Whether it scatters into more than single directions, so that sampling a light can find something.
SHARED_FUNCTION bool has_spread(IN(Bsdf) bsdf) {
    return bsdf.chances.x > 0.0f || (bsdf.alpha > 0.0f && bsdf.chances != vec3(0.0f));
}

/// What goes straight through, if this is thin smooth glass.
SHARED_FUNCTION vec3 pane_transmittance(IN(Bsdf) bsdf) {
    if (!bsdf.is_thin || bsdf.alpha > 0.0f) return vec3(0.0f);
    return bsdf.tint * (bsdf.glass * (1.0f - glass_reflectance(bsdf, bsdf.view.z)));
}

/// The rough parts, at a local direction on either side.
SHARED_FUNCTION BsdfValue evaluate_facets(IN(Bsdf) bsdf, vec3 light) {
    BsdfValue result = {vec3(0.0f), 0.0f};
    bool refracts = light.z < 0.0f && !bsdf.is_thin;
    vec3 halfway = refracts ? bsdf.view + light * bsdf.eta : bsdf.view + vec3(vec2(light), abs(light.z));
    halfway = direction_or(halfway.z < 0.0f ? -halfway : halfway, vec3(0.0f, 0.0f, 1.0f));
    float view_cosine = dot(bsdf.view, halfway);
    float facets = ggx_distribution(vec3(0.0f, 0.0f, 1.0f), halfway, bsdf.alpha);
    if (refracts) {
        // From the change of variables for a reflection to that for a refraction (Walter and others 2007).
        float light_cosine = dot(light, halfway);
        if (view_cosine <= 0.0f || light_cosine >= 0.0f) return result;
        facets *= -4.0f * view_cosine * light_cosine / max(square(light_cosine + view_cosine / bsdf.eta), 1e-12f);
    }
    float value = facets * ggx_visibility(bsdf.view.z, abs(light.z), bsdf.alpha) * abs(light.z);
    float density = 0.5f * facets / (bsdf.view.z + sqrt(mix(square(bsdf.view.z), 1.0f, square(bsdf.alpha))));

    float reflectance = bsdf.glass > 0.0f ? glass_reflectance(bsdf, view_cosine) : 0.0f;
    if (light.z > 0.0f) {
        result.value = (schlick_fresnel(bsdf.lobes.f0, bsdf.lobes.f90, view_cosine) + bsdf.glass * reflectance) * value;
        result.density = (bsdf.chances.y + bsdf.chances.z * reflectance) * density;
    } else {
        result.value = bsdf.tint * (bsdf.glass * (1.0f - reflectance) * value / (refracts ? square(bsdf.eta) : 1.0f));
        result.density = bsdf.chances.z * (1.0f - reflectance) * density;
    }
    return result;
}

SHARED_FUNCTION BsdfValue evaluate_local(IN(Bsdf) bsdf, vec3 light) {
    float spread = abs(light.z) * (1.0f / kPi) * (light.z > 0.0f ? 1.0f - bsdf.translucency : bsdf.translucency);
    BsdfValue result = {bsdf.diffuse * spread, bsdf.chances.x * spread};
    if (bsdf.alpha > 0.0f && (light.z > 0.0f || bsdf.glass > 0.0f)) {
        BsdfValue facets = evaluate_facets(bsdf, light);
        result.value += facets.value;
        result.density += facets.density;
    }
    return result;
}

/// Light that the shading normal and the face put on different sides would leak through the surface.
SHARED_FUNCTION bool sides_agree(IN(Bsdf) bsdf, vec3 local, vec3 world) {
    return local.z * dot(world, bsdf.face_normal) > 0.0f;
}

/// Leaves out the smooth parts.
SHARED_FUNCTION BsdfValue evaluate_bsdf(IN(Bsdf) bsdf, vec3 to_light) {
    BsdfValue nothing = {vec3(0.0f), 0.0f};
    vec3 light = to_light * bsdf.frame;
    return sides_agree(bsdf, light, to_light) ? evaluate_local(bsdf, light) : nothing;
}

/// A local direction off one facet, with the weight that it has if the surface is smooth. `u` chooses the part.
SHARED_FUNCTION BsdfSample sample_facet(IN(Bsdf) bsdf, vec3 facet, float u) {
    float cosine = dot(bsdf.view, facet);
    BsdfSample result = {facet * (2.0f * cosine) - bsdf.view, 0.0f, vec3(0.0f), false};
    bool reflects = true;
    if (choose_first(u, bsdf.chances.y / (bsdf.chances.y + bsdf.chances.z))) {
        result.weight = schlick_fresnel(bsdf.lobes.f0, bsdf.lobes.f90, cosine) / bsdf.chances.y;
    } else {
        result.weight = vec3(bsdf.glass / bsdf.chances.z);
        reflects = u < glass_reflectance(bsdf, cosine);
    }
    if (!reflects && bsdf.is_thin) {
        result.direction.z = -result.direction.z;
        result.weight *= bsdf.tint;
        result.crosses_pane = bsdf.alpha == 0.0f;
    } else if (!reflects) {
        float inside = root_or_zero(square(bsdf.eta) - 1.0f + square(cosine));
        result.direction = (facet * (cosine - inside) - bsdf.view) / bsdf.eta;
        result.weight *= bsdf.tint / square(bsdf.eta);
    }
    if ((result.direction.z > 0.0f) != reflects) result.direction = vec3(0.0f);
    return result;
}

/// The direction comes from u.x and u.y, and the part from u.z. The weight is zero if the light is absorbed.
SHARED_FUNCTION BsdfSample sample_bsdf(IN(Bsdf) bsdf, vec3 u) {
    BsdfSample absorbed = {vec3(0.0f, 0.0f, 1.0f), 0.0f, vec3(0.0f), false};
    BsdfSample result = absorbed;
    bool only_diffuse = bsdf.chances.y + bsdf.chances.z == 0.0f;
    bool is_diffuse = only_diffuse || choose_first(u.z, bsdf.chances.x);
    if (is_diffuse) {
        result.direction = sample_cosine(vec2(u));
        if (u.z < bsdf.translucency) result.direction.z = -result.direction.z;
    } else {
        vec3 facet = bsdf.alpha > 0.0f ? sample_visible_normal(bsdf.view, bsdf.alpha, vec2(u)) : vec3(0.0f, 0.0f, 1.0f);
        result = sample_facet(bsdf, facet, u.z);
    }
    vec3 local = result.direction;
    result.direction = bsdf.frame * local;
    if (!result.crosses_pane && !sides_agree(bsdf, local, result.direction)) return absorbed;
    if (is_diffuse || bsdf.alpha > 0.0f) {
        BsdfValue all_parts = evaluate_local(bsdf, local);
        if (!(all_parts.density > 0.0f)) return absorbed;
        result.density = all_parts.density;
        result.weight = only_diffuse ? bsdf.diffuse : all_parts.value / all_parts.density;
    }
    return result;
}

SHARED_END

#endif
