// The BRDF of every renderer: glTF's GGX over a Lambertian base, scaled so that a white surface loses no energy.
// See real.h for how this file is included.

/// What a material has beyond its base, at one point. finish.h turns it into lobes.
struct Finish {
    Real3 coat_normal;
    Real1 coat;
    Real1 coat_roughness;
    Real3 sheen;
    Real1 sheen_roughness;
    Real3 grain;  ///< The way in which anisotropy stretches reflections; zero if the mesh has no tangents.
    Real1 anisotropy;
    Real1 film;
    Real1 film_ior;
    Real1 film_thickness;  ///< Nanometres.
    Real3 backlight_color;
    Real1 backlight;  ///< Diffuse transmission.
    Real1 dispersion;
};

/// A material at one point.
struct Surface {
    Real3 color;
    Real1 alpha;
    Real3 emission;
    Real1 metallic;
    Real3 reflectance;  ///< Of the dielectric, head on,
    Real1 specular;     ///< and at grazing angles.
    Real1 roughness;
    Real1 transmission;
    Real1 thickness;
    Real1 subsurface;
    Real3 normal;  ///< Out of the front face.
    Real1 occlusion;
    Finish finish;
};

/// The BRDF's weights for one direction of view.
struct Lobes {
    Real1 base;  ///< The share of light that passes the specular layer, to be multiplied by the surface's colour.
    Real3 f0;    ///< Schlick's two ends, scaled for multiple scattering, so they can exceed 1.
    Real3 f90;
    Real3 specular_albedo;
};

SHARED_FUNCTION Real1 top_channel(Real3 color) {
    return max(color.x, max(color.y, color.z));
}

SHARED_FUNCTION Finish no_finish(Real3 normal) {
    Real1 none = splat(0.0f), one = splat(1.0f);
    Finish finish = {normal, none, none, Real3(none), one, Real3(none), none, none, one, none, Real3(one), none, none};
    return finish;
}

/// Whether it has a lobe of its own, or changes one of the base.
SHARED_FUNCTION Bool1 has_lobes(IN(Finish) finish) {
    return finish.coat + top_channel(finish.sheen) + finish.anisotropy + finish.film + finish.backlight > 0.0f;
}

/// Opaque, and reflecting nothing.
SHARED_FUNCTION Surface black_surface(Real3 normal) {
    Real1 none = splat(0.0f);
    Surface surface = {Real3(none), splat(1.0f), Real3(none), none,        Real3(none),      none, none, none,
                       none,        none,        normal,      splat(1.0f), no_finish(normal)};
    return surface;
}

/// Whether it has any lobe but the Lambertian one.
SHARED_FUNCTION Bool1 has_specular(IN(Surface) surface) {
    return surface.specular != 0.0f || surface.metallic != 0.0f;
}

SHARED_FUNCTION Lobes lambertian_lobes() {
    Lobes lobes = {splat(1.0f), Real3(0.0f), Real3(0.0f), Real3(0.0f)};
    return lobes;
}

/// `albedo` is ggx_albedo() for this view and roughness.
SHARED_FUNCTION Lobes make_lobes(IN(Surface) surface, Real2 albedo) {
    Real1 lost = 1.0f / (albedo.x + albedo.y) - 1.0f;
    Real3 dielectric_gain = surface.reflectance * lost + splat(1.0f);
    Real3 metal_gain = surface.color * lost + splat(1.0f);
    Real3 reflected = (surface.reflectance * albedo.x + surface.specular * albedo.y) * dielectric_gain;

    Lobes lobes;
    lobes.base = (1.0f - surface.metallic) * (1.0f - top_channel(reflected));
    lobes.f0 = mix(surface.reflectance * dielectric_gain, surface.color * metal_gain, surface.metallic);
    lobes.f90 = mix(dielectric_gain * surface.specular, metal_gain, surface.metallic);
    lobes.specular_albedo = lobes.f0 * albedo.x + lobes.f90 * albedo.y;
    return lobes;
}

/// Takes the squared sine of the halfway vector, since 1 - cos^2 has no digits left inside a narrow highlight.
SHARED_FUNCTION Real1 ggx_distribution(Real1 sine_squared, Real1 cosine, Real1 alpha) {
    Real1 scaled_cosine = cosine * alpha;
    Real1 root = alpha / (sine_squared + scaled_cosine * scaled_cosine);
    return root * root * (1.0f / kPi);
}

SHARED_FUNCTION Real1 smith_root(Real1 cosine, Real1 alpha) {
    return sqrt(mix(cosine * cosine, splat(1.0f), alpha * alpha));
}

/// Height-correlated Smith masking, over 4 cos_view cos_light.
SHARED_FUNCTION Real1 ggx_visibility(Real1 cos_view, Real1 cos_light, Real1 alpha) {
    return 0.5f / (cos_light * smith_root(cos_view, alpha) + cos_view * smith_root(cos_light, alpha));
}

SHARED_FUNCTION Real1 schlick_weight(Real1 cosine) {
    Real1 grazing = clamp(1.0f - cosine, 0.0f, 1.0f);
    Real1 squared = grazing * grazing;
    return squared * squared * grazing;
}

SHARED_FUNCTION Real3 schlick_fresnel(Real3 f0, Real3 f90, Real1 cosine) {
    return mix(f0, f90, schlick_weight(cosine));
}

/// The angles between a viewer, a light, the vector halfway between them, and a surface that both are above.
struct Angles {
    Real1 cos_view;
    Real1 cos_light;
    Real1 cos_halfway;
    Real1 sin_halfway_squared;
    Real1 cos_view_to_halfway;
};

/// All but the Lambertian lobe. `alpha` is above 0.
SHARED_FUNCTION Real3 specular_brdf(IN(Lobes) lobes, Real1 alpha, IN(Angles) angles) {
    return schlick_fresnel(lobes.f0, lobes.f90, angles.cos_view_to_halfway) *
           (ggx_distribution(angles.sin_halfway_squared, angles.cos_halfway, alpha) *
            ggx_visibility(angles.cos_view, angles.cos_light, alpha));
}
