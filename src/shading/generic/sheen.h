// The fibres of cloth (Conty and Kulla 2017), as glTF's sheen has them. See real.h for how this file is included.

/// A smoother sheen would be a line at the rim, thinner than the table of albedos can follow.
SHARED_FUNCTION Real1 sheen_alpha(Real1 roughness) {
    return max(roughness * roughness, 0.02f);
}

SHARED_FUNCTION Real1 sheen_distribution(Real1 sine_squared, Real1 alpha) {
    return (2.0f + 1.0f / alpha) * pow(max(sine_squared, 1e-6f), 0.5f / alpha) * (0.5f / kPi);
}

SHARED_FUNCTION Real1 sheen_curve(Real1 cosine, Real1 alpha) {
    Real1 smoothness = (1.0f - alpha) * (1.0f - alpha);
    Real1 rise = (3.82987f - 0.50552f * smoothness) * pow(max(cosine, 1e-9f), 0.19823f - 0.03022f * smoothness);
    return (21.5473f + 3.7772f * smoothness) / (1.0f + rise) + (0.70367f * smoothness - 1.9776f) * cosine - 4.32054f -
           0.53913f * smoothness;
}

/// Smith's lambda, by their fit.
SHARED_FUNCTION Real1 sheen_masking(Real1 cosine, Real1 alpha) {
    Real1 curve = sheen_curve(min(cosine, 1.0f - cosine), alpha);
    return exp(pick(cosine < 0.5f, curve, 2.0f * sheen_curve(splat(0.5f), alpha) - curve));
}

/// For white fibres, and times the cosine at the light. `masking` is the sum of that toward the viewer and the light.
SHARED_FUNCTION Real1 sheen_reflection(Real1 fibres, Real1 masking, Real1 cos_view) {
    return fibres / (4.0f * cos_view * (1.0f + masking));
}
