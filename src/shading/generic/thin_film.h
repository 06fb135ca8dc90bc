// The colours of a thin film (Belcour and Barla 2017), as glTF's iridescence has them. See real.h for how this file is
// included.

/// The Fourier transform of one bump of the eye's response, at a path difference in nanometres. The bump is a Gaussian
/// over waves per micrometre.
SHARED_FUNCTION Real1 bump_response(Real1 path, float area, float center, float variance) {
    Real1 phase = path * (2e-3f * kPi);
    return area * cos(center * phase) * exp(-variance * phase * phase);
}

/// In linear RGB, the mean over wavelengths of the cosine of the phase between two waves.
SHARED_FUNCTION Real3 fringe_color(Real1 path) {
    Real1 x = bump_response(path, 0.8466f, 1.6810f, 4.3278e-3f) + bump_response(path, 0.1539f, 2.2399f, 4.5282e-3f);
    Real1 y = bump_response(path, 1.0002f, 1.7953f, 9.3046e-3f);
    Real1 z = bump_response(path, 1.0011f, 2.2084f, 6.6121e-3f);
    return Real3(3.2405f, -0.9693f, 0.0556f) * x + Real3(-1.5371f, 1.8760f, -0.2040f) * y +
           Real3(-0.4985f, 0.0416f, 1.0572f) * z;
}

/// A film, seen at one angle.
struct ThinFilm {
    Real1 ior;
    Real1 cos_inside;
    Real1 top;            ///< What its upper face reflects.
    Real3 first_fringe;   ///< Between waves that differ by one way down and up,
    Real3 second_fringe;  ///< and by two.
};

SHARED_FUNCTION Real1 schlick_share(Real1 head_on, Real1 cosine) {
    return mix(head_on, splat(1.0f), schlick_weight(cosine));
}

SHARED_FUNCTION ThinFilm thin_film(IN(Finish) finish, Real1 cosine) {
    // A film of no thickness is air.
    Real1 ior = mix(splat(1.0f), finish.film_ior, min(finish.film_thickness, 1.0f));
    Real1 cos_inside = sqrt(max(1.0f - (1.0f - cosine * cosine) / (ior * ior), 0.0f));
    Real1 amplitude = (ior - 1.0f) / (ior + 1.0f);
    Real1 path = 2.0f * ior * finish.film_thickness * cos_inside;
    ThinFilm film = {ior, cos_inside, schlick_share(amplitude * amplitude, cosine), fringe_color(path),
                     fringe_color(2.0f * path)};
    return film;
}

/// The first terms of Airy's sum, in one channel.
SHARED_FUNCTION Real1 film_channel(IN(ThinFilm) film, Real1 base, Real1 first_fringe, Real1 second_fringe) {
    Real1 root = sqrt(clamp(base, 0.0f, 0.9999f));
    Real1 base_ior = (1.0f + root) / (1.0f - root);
    Real1 amplitude = (base_ior - film.ior) / (base_ior + film.ior);
    Real1 bottom = schlick_share(amplitude * amplitude, film.cos_inside);
    Real1 round_trip = min(film.top * bottom, 0.9999f);
    Real1 passed = 1.0f - film.top;
    Real1 returned = passed * passed * bottom / (1.0f - round_trip);
    // Reflection off a denser base turns a wave over.
    Real1 echo = pick(amplitude > 0.0f, -sqrt(round_trip), sqrt(round_trip));
    return clamp(film.top + returned + 2.0f * (returned - passed) * echo * (first_fringe + echo * second_fringe), 0.0f,
                 1.0f);
}

/// `base` is what the surface under it would reflect head on, in air.
SHARED_FUNCTION Real3 film_reflectance(IN(ThinFilm) film, Real3 base) {
    return Real3(film_channel(film, base.x, film.first_fringe.x, film.second_fringe.x),
                 film_channel(film, base.y, film.first_fringe.y, film.second_fringe.y),
                 film_channel(film, base.z, film.first_fringe.z, film.second_fringe.z));
}

/// Between a viewer and the facets that typically reflect toward it, at which a film's colour is taken for them all.
SHARED_FUNCTION Real1 typical_facet_cosine(Real1 cos_view, Real1 roughness) {
    return mix(cos_view, sqrt(0.5f + 0.5f * cos_view), roughness);
}

/// make_lobes() for a surface that a film covers wholly.
SHARED_FUNCTION Lobes film_lobes(IN(Surface) surface, Real1 cos_view, Real2 albedo) {
    ThinFilm film = thin_film(surface.finish, typical_facet_cosine(cos_view, surface.roughness));
    Real1 kept = albedo.x + albedo.y;
    Real3 dielectric = film_reflectance(film, surface.reflectance), metal = film_reflectance(film, surface.color);
    dielectric = dielectric * (dielectric * (1.0f / kept - 1.0f) + splat(1.0f));
    metal = metal * (metal * (1.0f / kept - 1.0f) + splat(1.0f));
    Real3 fresnel = mix(dielectric, metal, surface.metallic);
    Lobes lobes = {(1.0f - surface.metallic) * max(1.0f - top_channel(dielectric) * kept, 0.0f), fresnel, fresnel,
                   fresnel * kept};
    return lobes;
}
