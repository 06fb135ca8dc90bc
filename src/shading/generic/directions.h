// From random numbers between 0 and 1 to directions. See real.h for how this file is included.

/// The point `turns` of the way around the unit circle from (-1, 0): a series for a quarter of the angle, doubled
/// twice.
SHARED_FUNCTION Real2 unit_circle(Real1 turns) {
    Real1 x = (turns - 0.5f) * (kPi / 2.0f);
    Real1 x2 = x * x;
    Real1 sine = x * (1.0f - x2 * (1.0f / 6.0f - x2 * (1.0f / 120.0f - x2 * (1.0f / 5040.0f - x2 / 362880.0f))));
    Real1 cosine = 1.0f - x2 * (0.5f - x2 * (1.0f / 24.0f - x2 * (1.0f / 720.0f - x2 * (1.0f / 40320.0f))));
    Real2 halfway = Real2(1.0f - 2.0f * sine * sine, 2.0f * sine * cosine);
    return Real2((halfway.x - halfway.y) * (halfway.x + halfway.y), 2.0f * halfway.x * halfway.y);
}

SHARED_FUNCTION Real2 sample_disc(Real2 u) {
    return unit_circle(u.y) * sqrt(u.x);
}

/// About +Z, with density z / pi.
SHARED_FUNCTION Real3 sample_cosine(Real2 u) {
    return Real3(sample_disc(u), sqrt(1.0f - u.x));
}

/// Evenly within a cone about +Z whose `height` is one less the cosine of its half angle; 2 is the whole sphere.
SHARED_FUNCTION Real3 sample_cone(Real2 u, Real1 height) {
    Real1 drop = u.x * height;
    return Real3(unit_circle(u.y) * sqrt(max(drop * (2.0f - drop), 0.0f)), 1.0f - drop);
}

/// A facet normal of a GGX surface, in proportion to how much of it `view` sees (Dupuy and Benyoub 2023).
SHARED_FUNCTION Real3 sample_visible_normal(Real3 view, Real1 alpha, Real2 u) {
    Real3 stretched = normalize(Real3(view.x * alpha, view.y * alpha, view.z));
    Real3 halfway = sample_cone(u, 1.0f + stretched.z) + stretched;
    return normalize(Real3(halfway.x * alpha, halfway.y * alpha, max(halfway.z, 1e-7f)));
}

/// Columns that are at right angles, the last being the unit vector `z` (Duff and others 2017).
SHARED_FUNCTION Real3x3 basis_around(Real3 z) {
    Real1 side = pick(z.z >= 0.0f, splat(1.0f), splat(-1.0f));
    Real1 a = -1.0f / (side + z.z);
    Real1 b = z.x * z.y * a;
    return Real3x3(Real3(1.0f + side * z.x * z.x * a, side * b, -side * z.x), Real3(b, side + z.y * z.y * a, -z.y), z);
}
