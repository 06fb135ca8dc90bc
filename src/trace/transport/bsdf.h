// How a surface scatters light: the BRDF that all renderers share, and glass.
#ifndef DEWDROP_TRACE_TRANSPORT_BSDF_H
#define DEWDROP_TRACE_TRANSPORT_BSDF_H

#include "trace/transport/contact.h"

SHARED_BEGIN(dewdrop::trace)

/// A surface with less GGX alpha than this is perfectly smooth.
const float kLeastAlpha = 1e-3f;

#include "shading/generic/brdf_sampling.h"
#include "shading/generic/finish_sampling.h"

/// Scattering toward one viewer. Local directions have the shading normal as +Z, and point away from the surface.
struct Bsdf {
    mat3 frame;
    vec3 face_normal;
    Brdf opaque;  ///< Its view and alpha are also those of the glass.

    float glass;  ///< Its share of the surface, raised by what its facets would lose.
    vec3 tint;
    float eta;  ///< The index of refraction beyond the surface over that on the viewer's side.
    float fresnel_strength;
    bool is_thin;
    float glass_chance;  ///< Of sampling the glass rather than the opaque part.

    bool is_finished;  ///< Only then are these two set.
    vec3 film_tint;    ///< Of what the glass reflects.
    FinishBrdf finish;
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
    return exact < 1.0f ? min(exact * bsdf.fresnel_strength, 1.0f) : 1.0f;
}

SHARED_FUNCTION bool shows_finish(IN(Bsdf) bsdf) {
    return USES_FINISHES && bsdf.is_finished;
}

SHARED_FUNCTION float rough_glass_albedo(FloatView table, uint first, float cosine, float roughness) {
    vec2 place = min(vec2(cosine, roughness), 0.9999f) * float(kGlassTableSize - 1U);
    vec2 blend = place - floor(place);
    uint low = first + uint(place.y) * kGlassTableSize + uint(place.x);
    uint high = low + kGlassTableSize;
    return mix(mix(table.at[low], table.at[low + 1U], blend.x), mix(table.at[high], table.at[high + 1U], blend.x),
               blend.y);
}

SHARED_FUNCTION void add_glass(IN(SceneView) scene, IN(Contact) contact, float share, INOUT(Bsdf) bsdf) {
    bsdf.is_thin = (contact.optics.flags & kVolume) == 0U;
    bool from_inside = !bsdf.is_thin && !contact.is_front;
    bsdf.eta = from_inside ? 1.0f / contact.optics.ior : contact.optics.ior;
    // A solid is tinted once on the way in and once on the way out.
    bsdf.tint = bsdf.is_thin ? contact.surface.color : sqrt(contact.surface.color);
    bsdf.fresnel_strength = contact.surface.specular;
    bsdf.glass = share;
    bsdf.glass_chance = share / (share + brdf_albedo(bsdf.opaque));
    if (bsdf.opaque.alpha == 0.0f) return;
    if (bsdf.is_thin) {
        vec2 albedo = ggx_albedo(ALBEDO_TABLE(scene.ggx_albedo), bsdf.opaque.view.z, contact.surface.roughness);
        bsdf.glass /= albedo.x + albedo.y;
    } else {
        uint first = contact.optics.glass_table + (from_inside ? kGlassTableSize * kGlassTableSize : 0U);
        bsdf.glass /= rough_glass_albedo(scene.glass_albedo, first, bsdf.opaque.view.z, contact.surface.roughness);
    }
}

/// Makes the glass reflect what a film on it would, as seen from the air.
SHARED_FUNCTION void add_film_to_glass(IN(Surface) surface, INOUT(Bsdf) bsdf) {
    float cosine = typical_facet_cosine(bsdf.opaque.view.z, surface.roughness);
    float bare = dielectric_fresnel(cosine, bsdf.eta);
    if (bare >= 1.0f) return;
    if (bsdf.eta < 1.0f) cosine = root_or_zero(1.0f - (1.0f - square(cosine)) / square(bsdf.eta));
    vec3 filmed = film_reflectance(thin_film(surface.finish, cosine), surface.reflectance);
    vec3 reflected = mix(vec3(bare * bsdf.fresnel_strength), filmed, surface.finish.film);
    bsdf.fresnel_strength = largest(reflected) / max(bare, 1e-9f);
    bsdf.film_tint = reflected / max(largest(reflected), 1e-9f);
}

SHARED_FUNCTION Bsdf make_bsdf(IN(SceneView) scene, IN(Contact) contact, vec3 to_viewer) {
    float glass = contact.surface.transmission * (1.0f - contact.surface.metallic);
    Bsdf bsdf;
    bsdf.face_normal = contact.face_normal;
    bsdf.glass = bsdf.fresnel_strength = bsdf.glass_chance = 0.0f;
    bsdf.tint = vec3(0.0f);
    bsdf.eta = 1.0f;
    bsdf.is_thin = false;
    bsdf.is_finished = USES_FINISHES && has_lobes(contact.surface.finish);
    if (!has_specular(contact.surface) && glass == 0.0f && !shows_finish(bsdf)) {
        bsdf.frame = basis_around(contact.surface.normal);
        bsdf.opaque = lambertian_brdf(contact.surface);
        return bsdf;
    }

    float opaque = 1.0f - glass;
    Surface rest = contact.surface;
    rest.metallic = min(rest.metallic / max(opaque, 1e-9f), 1.0f);
    rest.normal = reflecting_normal(rest.normal, contact.face_normal, to_viewer);
    bsdf.frame = basis_around(rest.normal);
    vec3 view = local_view(bsdf.frame, to_viewer);
    if (!shows_finish(bsdf)) {
        vec2 albedo = opaque > 0.0f ? ggx_albedo(ALBEDO_TABLE(scene.ggx_albedo), view.z, rest.roughness) : vec2(0.5f);
        bsdf.opaque = make_brdf(rest, view, make_lobes(rest, albedo), opaque);
        if (glass > 0.0f) add_glass(scene, contact, glass, bsdf);
        return bsdf;
    }

    rest.finish.coat_normal = reflecting_coat_normal(rest.finish, contact.face_normal, to_viewer);
    FinishLobes lobes = make_finish_lobes(ALBEDO_TABLE(scene.ggx_albedo), rest, to_viewer, opaque);
    bsdf.opaque = make_brdf(rest, view, lobes.base, opaque);
    bsdf.film_tint = vec3(1.0f);
    glass *= lobes.uncovered;
    if (glass > 0.0f) add_glass(scene, contact, glass, bsdf);
    if (glass > 0.0f && rest.finish.film > 0.0f) add_film_to_glass(rest, bsdf);
    bsdf.finish = make_finish_brdf(lobes, brdf_albedo(bsdf.opaque) + glass);
    return bsdf;
}

SHARED_FUNCTION float finish_chance(IN(Bsdf) bsdf) {
    return shows_finish(bsdf) ? bsdf.finish.chance : 0.0f;
}

/// With which sample_bsdf() chooses the Lambertian lobe.
SHARED_FUNCTION float diffuse_chance(IN(Bsdf) bsdf) {
    return bsdf.opaque.diffuse_chance * (1.0f - bsdf.glass_chance) * (1.0f - finish_chance(bsdf));
}

SHARED_FUNCTION bool is_black(IN(Bsdf) bsdf) {
    return bsdf.opaque.diffuse_chance + bsdf.opaque.specular_chance + bsdf.glass_chance + finish_chance(bsdf) == 0.0f;
}

/// Whether it has a finish with more than a smooth coat.
SHARED_FUNCTION bool finish_spreads(IN(Bsdf) bsdf) {
    return shows_finish(bsdf) && bsdf.finish.coat_chance * bsdf.finish.lobes.coat.alpha.x + bsdf.finish.brushed_chance +
                                         bsdf.finish.sheen_chance + bsdf.finish.backlight_chance >
                                     0.0f;
}

/// Whether it scatters into more than single directions, so that sampling a light can find something.
SHARED_FUNCTION bool has_spread(IN(Bsdf) bsdf) {
    return bsdf.opaque.diffuse_chance > 0.0f || (bsdf.opaque.alpha > 0.0f && !is_black(bsdf)) || finish_spreads(bsdf);
}

/// Whether light from behind can reach the viewer.
SHARED_FUNCTION bool lets_light_through(IN(Bsdf) bsdf) {
    return bsdf.glass > 0.0f || bsdf.opaque.translucency > 0.0f ||
           (shows_finish(bsdf) && bsdf.finish.backlight_chance > 0.0f);
}

SHARED_FUNCTION vec3 reflection_tint(IN(Bsdf) bsdf) {
    return shows_finish(bsdf) ? bsdf.film_tint : vec3(1.0f);
}

/// What goes straight through, if this is thin smooth glass.
SHARED_FUNCTION vec3 pane_transmittance(IN(Bsdf) bsdf) {
    if (!bsdf.is_thin || bsdf.opaque.alpha > 0.0f) return vec3(0.0f);
    return bsdf.tint * (bsdf.glass * (1.0f - glass_reflectance(bsdf, bsdf.opaque.view.z)));
}

/// Rough glass, at a local direction on either side.
SHARED_FUNCTION BsdfValue evaluate_glass(IN(Bsdf) bsdf, vec3 light) {
    vec3 view = bsdf.opaque.view;
    float alpha = bsdf.opaque.alpha;
    BsdfValue result = {vec3(0.0f), 0.0f};
    bool refracts = light.z < 0.0f && !bsdf.is_thin;
    vec3 halfway = refracts ? view + light * bsdf.eta : view + vec3(vec2(light), abs(light.z));
    halfway = direction_or(halfway.z < 0.0f ? -halfway : halfway, vec3(0.0f, 0.0f, 1.0f));
    float view_cosine = dot(view, halfway);
    float facets = ggx_distribution(square(halfway.x) + square(halfway.y), halfway.z, alpha);
    if (refracts) {
        // From the change of variables for a reflection to that for a refraction (Walter and others 2007).
        float light_cosine = dot(light, halfway);
        if (view_cosine <= 0.0f || light_cosine >= 0.0f) return result;
        facets *= -4.0f * view_cosine * light_cosine / max(square(light_cosine + view_cosine / bsdf.eta), 1e-12f);
    }
    float reflectance = glass_reflectance(bsdf, view_cosine);
    facets *= light.z > 0.0f ? reflectance : 1.0f - reflectance;
    float value = bsdf.glass * facets * ggx_visibility(view.z, abs(light.z), alpha) * abs(light.z);
    result.value =
        light.z > 0.0f ? reflection_tint(bsdf) * value : bsdf.tint * (refracts ? value / square(bsdf.eta) : value);
    result.density = reflection_density(facets, view.z, alpha);
    return result;
}

SHARED_FUNCTION BsdfValue evaluate_local(IN(Bsdf) bsdf, vec3 light) {
    BsdfValue result = evaluate_brdf(bsdf.opaque, light);
    result.density *= 1.0f - bsdf.glass_chance;
    if (bsdf.opaque.alpha > 0.0f && bsdf.glass > 0.0f) {
        BsdfValue glass = evaluate_glass(bsdf, light);
        result.value += glass.value;
        result.density += bsdf.glass_chance * glass.density;
    }
    return result;
}

/// Light that the shading normal and the face put on different sides would leak through the surface.
SHARED_FUNCTION bool sides_agree(IN(Bsdf) bsdf, vec3 local, vec3 world) {
    return local.z * dot(world, bsdf.face_normal) > 0.0f;
}

SHARED_FUNCTION BsdfValue evaluate_base(IN(Bsdf) bsdf, vec3 to_light) {
    BsdfValue nothing = {vec3(0.0f), 0.0f};
    vec3 light = to_light * bsdf.frame;
    return sides_agree(bsdf, light, to_light) ? evaluate_local(bsdf, light) : nothing;
}

/// Leaves out the smooth parts.
SHARED_FUNCTION BsdfValue evaluate_bsdf(IN(Bsdf) bsdf, vec3 to_light) {
    BsdfValue base = evaluate_base(bsdf, to_light);
    return shows_finish(bsdf) ? with_finish(bsdf.finish, bsdf.face_normal, base, to_light) : base;
}

/// A local direction off or through one facet of glass, or none if it ends on the wrong side. It has the weight that
/// it would have if the surface were smooth and all glass. `u` chooses between reflection and refraction.
SHARED_FUNCTION BsdfSample sample_glass(IN(Bsdf) bsdf, vec3 facet, float u) {
    vec3 view = bsdf.opaque.view;
    float cosine = dot(view, facet);
    BsdfSample result = {facet * (2.0f * cosine) - view, 0.0f, vec3(bsdf.glass), false};
    bool reflects = u < glass_reflectance(bsdf, cosine);
    if (!reflects && bsdf.is_thin) {
        result.direction.z = -result.direction.z;
        result.weight *= bsdf.tint;
        result.crosses_pane = bsdf.opaque.alpha == 0.0f;
    } else if (!reflects) {
        float inside = root_or_zero(square(bsdf.eta) - 1.0f + square(cosine));
        result.direction = (facet * (cosine - inside) - view) / bsdf.eta;
        result.weight *= bsdf.tint / square(bsdf.eta);
    } else {
        result.weight *= reflection_tint(bsdf);
    }
    if ((result.direction.z > 0.0f) != reflects) result.direction = vec3(0.0f);
    return result;
}

SHARED_FUNCTION BsdfSample sample_base(IN(Bsdf) bsdf, vec3 u) {
    BsdfSample absorbed = {vec3(0.0f, 0.0f, 1.0f), 0.0f, vec3(0.0f), false};
    BsdfSample result = absorbed;
    bool is_smooth = bsdf.opaque.alpha == 0.0f;
    if (bsdf.glass_chance > 0.0f && choose_first(u.z, bsdf.glass_chance)) {
        vec3 facet = vec3(0.0f, 0.0f, 1.0f);
        if (!is_smooth) facet = sample_visible_normal(bsdf.opaque.view, bsdf.opaque.alpha, vec2(u));
        result = sample_glass(bsdf, facet, u.z);
        result.weight /= bsdf.glass_chance;
    } else {
        BrdfSample chosen = sample_brdf(bsdf.opaque, vec2(u), u.z);
        if (chosen.is_lost) return absorbed;
        result.direction = chosen.direction;
        result.weight = chosen.mirror_weight / (1.0f - bsdf.glass_chance);
        is_smooth = chosen.is_mirrored;
    }
    vec3 local = result.direction;
    result.direction = bsdf.frame * local;
    if (!result.crosses_pane && !sides_agree(bsdf, local, result.direction)) return absorbed;
    if (is_smooth) return result;

    BsdfValue all_parts = evaluate_local(bsdf, local);
    if (!(all_parts.density > 0.0f)) return absorbed;
    bool is_lambertian = bsdf.opaque.specular_chance + bsdf.glass_chance == 0.0f;
    result.density = all_parts.density;
    result.weight = is_lambertian ? bsdf.opaque.diffuse : all_parts.value / all_parts.density;
    return result;
}

/// The direction comes from u.x and u.y, and the part from u.z. The weight is zero if the light is absorbed.
SHARED_FUNCTION BsdfSample sample_bsdf(IN(Bsdf) bsdf, vec3 u) {
    BsdfSample result = {vec3(0.0f, 0.0f, 1.0f), 0.0f, vec3(0.0f), false};
    if (finish_chance(bsdf) > 0.0f && choose_first(u.z, bsdf.finish.chance)) {
        BrdfSample chosen = sample_finish(bsdf.finish, bsdf.face_normal, vec2(u), u.z);
        if (chosen.is_lost) return result;
        result.direction = chosen.direction;
        result.weight = chosen.mirror_weight;
        if (chosen.is_mirrored) return result;
    } else {
        result = sample_base(bsdf, u);
        if (!shows_finish(bsdf)) return result;
        result.weight /= 1.0f - bsdf.finish.chance;
        if (result.density == 0.0f) return result;
    }
    BsdfValue all_parts = evaluate_bsdf(bsdf, result.direction);
    result.density = all_parts.density;
    result.weight = all_parts.density > 0.0f ? all_parts.value / all_parts.density : vec3(0.0f);
    return result;
}

SHARED_END

#endif
