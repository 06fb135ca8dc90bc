// The BRDF as a path tracer needs it: with densities, and a way to choose directions. Directions are local, with the
// shading normal as +Z, and point away from the surface. See real.h for how this file is included.

/// Scattering toward one viewer, by all but glass.
struct Brdf {
    Real3 view;
    Real1 alpha;  ///< 0 if smooth.
    Real3 diffuse;
    Real1 translucency;  ///< The share of diffuse light that leaves by the other side.
    Lobes lobes;
    Real1 share;           ///< Of the surface, by which the specular lobes are scaled. `diffuse` has it already.
    Real1 diffuse_chance;  ///< Of sampling each part. They add up to 1, or to 0 if it is black.
    Real1 specular_chance;
};

struct BsdfValue {
    Real3 value;    ///< Times the cosine at the light.
    Real1 density;  ///< With which sampling gives this direction.
};

struct BrdfSample {
    Real3 direction;
    Bool1 is_mirrored;    ///< It is the single direction of a smooth surface, which has no density,
    Real3 mirror_weight;  ///< but has this weight.
    Bool1 is_lost;        ///< A facet sent it into the surface.
};

/// Turns a shading normal toward the viewer as far as is needed for its mirror direction to clear the face.
SHARED_FUNCTION Real3 reflecting_normal(Real3 normal, Real3 face_normal, Real3 to_viewer) {
    const float kLeastCosine = 0.01f;
    Real3 mirrored = normal * (2.0f * dot(normal, to_viewer)) - to_viewer;
    Real1 shortfall = min(0.5f * dot(to_viewer, face_normal), kLeastCosine) - dot(mirrored, face_normal);
    if (!any_lane(shortfall > 0.0f)) return normal;
    Real3 lifted = direction_or(mirrored + face_normal * shortfall, face_normal);
    return pick(shortfall > 0.0f, direction_or(to_viewer + lifted, face_normal), normal);
}

SHARED_FUNCTION Real3 local_view(IN(Real3x3) frame, Real3 to_viewer) {
    Real3 view = to_viewer * frame;
    return Real3(view.x, view.y, max(view.z, 1e-4f));
}

/// What make_brdf() gives for a surface that has no specular lobe, with less work.
SHARED_FUNCTION Brdf lambertian_brdf(IN(Surface) surface) {
    Brdf brdf = {Real3(0.0f, 0.0f, 1.0f),
                 splat(0.0f),
                 surface.color,
                 0.5f * surface.subsurface,
                 lambertian_lobes(),
                 splat(1.0f),
                 pick(largest(surface.color) > 0.0f, splat(1.0f), splat(0.0f)),
                 splat(0.0f)};
    return brdf;
}

/// `share` is how much of the surface is not glass.
SHARED_FUNCTION Brdf make_brdf(IN(Surface) surface, Real3 view, IN(Lobes) lobes, Real1 share) {
    Real1 alpha = surface.roughness * surface.roughness;
    Real3 diffuse = surface.color * (share * max(lobes.base, 0.0f));
    Real1 specular = share * largest(lobes.specular_albedo);
    Real1 total = max(largest(diffuse) + specular, 1e-30f);
    Brdf brdf = {view,
                 pick(alpha < kLeastAlpha, splat(0.0f), alpha),
                 diffuse,
                 0.5f * surface.subsurface,
                 lobes,
                 share,
                 largest(diffuse) / total,
                 specular / total};
    return brdf;
}

/// In its largest channel, roughly.
SHARED_FUNCTION Real1 brdf_albedo(IN(Brdf) brdf) {
    return largest(brdf.diffuse) + brdf.share * largest(brdf.lobes.specular_albedo);
}

/// Of a direction reflected about sample_visible_normal()'s facet, given the distribution of facets there.
SHARED_FUNCTION Real1 reflection_density(Real1 facets, Real1 cos_view, Real1 alpha) {
    return 0.5f * facets / (cos_view + smith_root(cos_view, alpha));
}

/// At a direction on either side. Leaves out a smooth surface's mirror.
SHARED_FUNCTION BsdfValue evaluate_brdf(IN(Brdf) brdf, Real3 light) {
    Real1 spread = abs(light.z) * (1.0f / kPi) * pick(light.z > 0.0f, 1.0f - brdf.translucency, brdf.translucency);
    BsdfValue result = {brdf.diffuse * spread, brdf.diffuse_chance * spread};
    Bool1 reflects = brdf.alpha > 0.0f && brdf.specular_chance > 0.0f && light.z > 0.0f;
    if (!any_lane(reflects)) return result;

    Real3 halfway = direction_or(brdf.view + light, Real3(0.0f, 0.0f, 1.0f));
    Angles angles = {brdf.view.z, light.z, halfway.z, halfway.x * halfway.x + halfway.y * halfway.y,
                     dot(brdf.view, halfway)};
    Real3 value = specular_brdf(brdf.lobes, brdf.alpha, angles) * (brdf.share * light.z);
    Real1 facets = ggx_distribution(angles.sin_halfway_squared, angles.cos_halfway, brdf.alpha);
    Real1 density = brdf.specular_chance * reflection_density(facets, brdf.view.z, brdf.alpha);
    result.value = pick(reflects, result.value + value, result.value);
    result.density = pick(reflects, result.density + density, result.density);
    return result;
}

/// The direction comes from `u`, and the part from `u_part`. Unless it is mirrored, evaluate_brdf() gives its density.
SHARED_FUNCTION BrdfSample sample_brdf(IN(Brdf) brdf, Real2 u, Real1 u_part) {
    Bool1 is_specular = brdf.specular_chance > 0.0f && u_part >= brdf.diffuse_chance;
    BrdfSample result = {sample_cosine(u), is_specular && brdf.alpha == 0.0f, Real3(0.0f), is_specular};
    Real1 rise = result.direction.z;
    result.direction.z = pick(u_part < brdf.diffuse_chance * brdf.translucency, -rise, rise);
    if (!any_lane(is_specular)) return result;

    Real3 facet = pick(brdf.alpha > 0.0f, sample_visible_normal(brdf.view, brdf.alpha, u), Real3(0.0f, 0.0f, 1.0f));
    Real1 cosine = dot(brdf.view, facet);
    result.direction = pick(is_specular, facet * (2.0f * cosine) - brdf.view, result.direction);
    result.mirror_weight = schlick_fresnel(brdf.lobes.f0, brdf.lobes.f90, cosine) * (brdf.share / brdf.specular_chance);
    result.is_lost = is_specular && result.direction.z <= 0.0f;
    return result;
}
