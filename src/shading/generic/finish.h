// The lobes of a Finish: a clearcoat over sheen over the base, whose reflection may be anisotropic and iridescent, and
// whose diffuse light may leave by the other side. Each layer passes on what it does not reflect toward the viewer, so
// a white surface still loses no energy. Directions are in the world. See real.h for how this file is included.

/// Across the grain, anisotropic reflection is never smoother than this.
const float kLeastBrushedAlpha = 4e-3f;

/// A GGX lobe with a normal of its own, and a roughness along each of two axes.
struct GlossyLobe {
    Real3x3 frame;
    Real3 view;  ///< In that frame.
    Real2 alpha;
    Real3 f0;
    Real3 f90;
    Real3 albedo;  ///< Zero if there is no such lobe.
};

struct SheenLobe {
    Real3 color;
    Real1 alpha;
    Real1 view_masking;
    Real3 albedo;
};

struct FinishLobes {
    Real3 normal;
    Real3 to_viewer;
    Real1 cos_view;
    GlossyLobe coat;
    SheenLobe sheen;
    Real1 uncovered;     ///< The share of light that passes those two. All below have it already.
    Lobes base;          ///< In place of make_lobes().
    GlossyLobe brushed;  ///< If there is one, it stands for the base's specular lobe.
    Real3 backlight;     ///< The albedo of diffuse transmission.
};

/// Its X lies along `grain`, or with none runs around the world's Y.
SHARED_FUNCTION Real3x3 frame_along(Real3 normal, Real3 grain) {
    Real3 along = grain - normal * dot(normal, grain);
    Real3 around = cross(pick(abs(normal.y) < 0.9999f, Real3(0.0f, 1.0f, 0.0f), Real3(1.0f, 0.0f, 0.0f)), normal);
    Real3 x = normalize(pick(dot(along, along) > 1e-10f, along, around));
    return Real3x3(x, cross(normal, x), normal);
}

/// One that reflects nothing yet.
SHARED_FUNCTION GlossyLobe glossy_lobe(Real3 normal, Real3 grain, Real3 to_viewer, Real2 alpha) {
    Real3x3 frame = frame_along(normal, grain);
    Real3 view = to_viewer * frame;
    GlossyLobe lobe = {frame, Real3(view.x, view.y, max(view.z, 1e-4f)), alpha, Real3(0.0f), Real3(0.0f), Real3(0.0f)};
    return lobe;
}

/// Along the grain, and across it.
SHARED_FUNCTION Real2 brushed_alpha(IN(Surface) surface) {
    Real1 across = max(surface.roughness * surface.roughness, kLeastBrushedAlpha);
    return Real2(mix(across, splat(1.0f), surface.finish.anisotropy * surface.finish.anisotropy), across);
}

SHARED_FUNCTION Real3 stretched_by(Real2 alpha, Real3 direction) {
    return Real3(direction.x * alpha.x, direction.y * alpha.y, direction.z);
}

/// ggx_albedo() for an isotropic lobe whose squared alpha is `share` of the way from the smoother axis to the rougher,
/// seen from where its facets hide as many of each other as this lobe's do.
SHARED_FUNCTION Real2 albedo_between_axes(AlbedoTables tables, IN(GlossyLobe) lobe, Real1 share) {
    Real1 alpha_squared = mix(lobe.alpha.y * lobe.alpha.y, lobe.alpha.x * lobe.alpha.x, clamp(share, 0.0f, 1.0f));
    Real3 seen = stretched_by(lobe.alpha, lobe.view);
    Real1 rise = alpha_squared * seen.z * seen.z;
    return ggx_albedo(tables, sqrt(rise / (rise + seen.x * seen.x + seen.y * seen.y)), sqrt(sqrt(alpha_squared)));
}

/// ggx_albedo() for an anisotropic lobe. The constants are a fit, which is off by 0.3% on average and 3% at worst.
SHARED_FUNCTION Real2 brushed_albedo(AlbedoTables tables, IN(GlossyLobe) lobe) {
    Real3 seen = normalize(stretched_by(lobe.alpha, lobe.view));
    Real1 lean = seen.x * seen.x - seen.y * seen.y;
    Real2 rougher = albedo_between_axes(tables, lobe, 0.865f - 0.623f * lean);
    Real2 smoother = albedo_between_axes(tables, lobe, 0.281f + 0.23f * lean);
    Real1 kept = mix(smoother.x + smoother.y, rougher.x + rougher.y, 0.41f - 0.25f * lean);
    // How much of that is at grazing angles depends on the roughness in the plane of the view.
    Real3 level = Real3(lobe.view.x, lobe.view.y, splat(0.0f));
    Real1 alpha = length(stretched_by(lobe.alpha, level)) / max(length(level), 1e-9f);
    Real2 split = ggx_albedo(tables, lobe.view.z, sqrt(alpha));
    return split * (kept / (split.x + split.y));
}

SHARED_FUNCTION GlossyLobe coat_lobe(AlbedoTables tables, IN(Finish) finish, Real3 to_viewer) {
    const float kHeadOn = 0.04f;  // Of an index of 1.5.
    Real1 alpha = finish.coat_roughness * finish.coat_roughness;
    GlossyLobe lobe = glossy_lobe(finish.coat_normal, finish.grain, to_viewer, Real2(alpha, alpha));
    if (!any_lane(finish.coat > 0.0f)) return lobe;
    Real2 albedo = ggx_albedo(tables, lobe.view.z, finish.coat_roughness);
    lobe.f0 = Real3(kHeadOn * finish.coat);
    lobe.f90 = Real3(finish.coat);
    lobe.albedo = lobe.f0 * albedo.x + lobe.f90 * albedo.y;
    return lobe;
}

SHARED_FUNCTION SheenLobe sheen_lobe(AlbedoTables tables, Real3 color, Real1 roughness, Real1 cos_view) {
    SheenLobe lobe = {color, sheen_alpha(roughness), splat(0.0f), color};
    if (!any_lane(top_channel(color) > 0.0f)) return lobe;
    // The fit of the masking lets a smooth sheen reflect more than arrives at its rim.
    Real1 albedo = sheen_albedo(tables, cos_view, roughness);
    lobe.color = color * (1.0f / max(albedo, 1.0f));
    lobe.view_masking = sheen_masking(cos_view, lobe.alpha);
    lobe.albedo = lobe.color * albedo;
    return lobe;
}

SHARED_FUNCTION Lobes base_lobes(IN(Surface) surface, Real1 cos_view, Real2 albedo) {
    Lobes lobes = make_lobes(surface, albedo);
    Real1 share = surface.finish.film;
    if (!any_lane(share > 0.0f)) return lobes;
    Lobes film = film_lobes(surface, cos_view, albedo);
    Lobes mixed = {mix(lobes.base, film.base, share), mix(lobes.f0, film.f0, share), mix(lobes.f90, film.f90, share),
                   mix(lobes.specular_albedo, film.specular_albedo, share)};
    return mixed;
}

/// `opaque` is how much of the surface is not glass. It scales the anisotropic lobe and the backlight, but not `base`.
SHARED_FUNCTION FinishLobes make_finish_lobes(AlbedoTables tables, IN(Surface) surface, Real3 to_viewer, Real1 opaque) {
    Finish finish = surface.finish;
    FinishLobes lobes;
    lobes.normal = surface.normal;
    lobes.to_viewer = to_viewer;
    lobes.cos_view = clamp(dot(surface.normal, to_viewer), 1e-4f, 1.0f);
    lobes.coat = coat_lobe(tables, finish, to_viewer);
    Real1 under_coat = 1.0f - lobes.coat.albedo.x;
    lobes.sheen = sheen_lobe(tables, finish.sheen * under_coat, finish.sheen_roughness, lobes.cos_view);
    lobes.uncovered = max(under_coat - top_channel(lobes.sheen.albedo), 0.0f);

    Bool1 is_brushed = finish.anisotropy > 0.0f;
    lobes.brushed = glossy_lobe(surface.normal, finish.grain, to_viewer, brushed_alpha(surface));
    Real2 albedo = ggx_albedo(tables, lobes.cos_view, surface.roughness);
    if (any_lane(is_brushed)) {
        Real2 brushed = brushed_albedo(tables, lobes.brushed);
        albedo = Real2(pick(is_brushed, brushed.x, albedo.x), pick(is_brushed, brushed.y, albedo.y));
    }

    Lobes base = base_lobes(surface, lobes.cos_view, albedo);
    Real1 as_brushed = pick(is_brushed, lobes.uncovered * opaque, splat(0.0f));
    lobes.brushed.f0 = base.f0 * as_brushed;
    lobes.brushed.f90 = base.f90 * as_brushed;
    lobes.brushed.albedo = base.specular_albedo * as_brushed;
    Real1 as_plain = pick(is_brushed, splat(0.0f), lobes.uncovered);
    Real1 diffuse = max(base.base, 0.0f) * lobes.uncovered;
    Lobes plain = {diffuse * (1.0f - finish.backlight), base.f0 * as_plain, base.f90 * as_plain,
                   base.specular_albedo * as_plain};
    lobes.base = plain;
    lobes.backlight = finish.backlight_color * (diffuse * finish.backlight * opaque);
    return lobes;
}

/// What a lobe sends toward the viewer.
struct Glint {
    Real3 value;    ///< Times the cosine at the light.
    Real1 density;  ///< With which sampling its visible facets gives this direction.
};

/// Nothing, if either alpha is 0.
SHARED_FUNCTION Glint evaluate_glossy(IN(GlossyLobe) lobe, Real3 to_light) {
    Glint glint = {Real3(0.0f), splat(0.0f)};
    Real3 light = to_light * lobe.frame;
    Bool1 reflects = light.z > 0.0f && lobe.alpha.y > 0.0f && top_channel(lobe.albedo) > 0.0f;
    if (!any_lane(reflects)) return glint;

    Real3 halfway = normalize(lobe.view + light);
    Real3 squeezed = Real3(halfway.x / lobe.alpha.x, halfway.y / lobe.alpha.y, halfway.z);
    Real1 squared = dot(squeezed, squeezed);
    Real1 facets = 0.5f / (kPi * lobe.alpha.x * lobe.alpha.y * squared * squared);
    Real1 view_root = length(stretched_by(lobe.alpha, lobe.view)), light_root = length(stretched_by(lobe.alpha, light));
    Real3 value = schlick_fresnel(lobe.f0, lobe.f90, dot(lobe.view, halfway)) *
                  (facets * light.z / (light.z * view_root + lobe.view.z * light_root));
    glint.value = pick(reflects, value, glint.value);
    glint.density = pick(reflects, facets / (lobe.view.z + view_root), glint.density);
    return glint;
}

/// Times the cosine at the light.
SHARED_FUNCTION Real3 evaluate_sheen(IN(FinishLobes) lobes, Real3 to_light) {
    Real1 cos_light = dot(lobes.normal, to_light);
    Bool1 reflects = cos_light > 0.0f && top_channel(lobes.sheen.color) > 0.0f;
    if (!any_lane(reflects)) return Real3(0.0f);
    Real3 sum = lobes.to_viewer + to_light;
    Real1 rise = lobes.cos_view + cos_light;
    Real1 fibres = sheen_distribution(1.0f - rise * rise / max(dot(sum, sum), 1e-12f), lobes.sheen.alpha);
    Real1 masking = lobes.sheen.view_masking + sheen_masking(cos_light, lobes.sheen.alpha);
    return pick(reflects, lobes.sheen.color * sheen_reflection(fibres, masking, lobes.cos_view), Real3(0.0f));
}

/// Times the cosine at the light.
SHARED_FUNCTION Real3 evaluate_backlight(IN(FinishLobes) lobes, Real3 to_light) {
    return lobes.backlight * (max(-dot(lobes.normal, to_light), 0.0f) * (1.0f / kPi));
}

/// `place` runs from -0.5 in the middle of red to 0.5 in the middle of blue.
SHARED_FUNCTION Real1 dispersed_ior(Real1 ior, Real1 dispersion, Real1 place) {
    return max(ior + (ior - 1.0f) * dispersion * place * (1.0f / 20.0f), 1.001f);
}
