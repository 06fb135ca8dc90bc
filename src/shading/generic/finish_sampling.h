// The lobes of finish.h as a path tracer needs them, beside a base that is sampled in its own way. Directions are in
// the world. See real.h for how this file is included.

struct FinishBrdf {
    FinishLobes lobes;
    Real1 chance;       ///< Of sampling the finish rather than the base,
    Real1 coat_chance;  ///< and then each of its lobes.
    Real1 brushed_chance;
    Real1 sheen_chance;
    Real1 backlight_chance;
};

/// As reflecting_normal(), for a coat whose normal may be on either side.
SHARED_FUNCTION Real3 reflecting_coat_normal(IN(Finish) finish, Real3 face_normal, Real3 to_viewer) {
    Real1 side = pick(dot(finish.coat_normal, face_normal) < 0.0f, splat(-1.0f), splat(1.0f));
    return reflecting_normal(finish.coat_normal * side, face_normal, to_viewer);
}

/// `base` is the albedo of all the other parts, in its largest channel.
SHARED_FUNCTION FinishBrdf make_finish_brdf(IN(FinishLobes) lobes, Real1 base) {
    Real1 coat = lobes.coat.albedo.x, brushed = top_channel(lobes.brushed.albedo);
    Real1 sheen = top_channel(lobes.sheen.albedo), backlight = top_channel(lobes.backlight);
    Real1 own = coat + brushed + sheen + backlight;
    Real1 scale = 1.0f / max(own, 1e-30f);
    FinishBrdf brdf = {
        lobes, own / max(own + base, 1e-30f), coat * scale, brushed * scale, sheen * scale, backlight * scale};
    Real1 alpha = pick(lobes.coat.alpha.x < kLeastAlpha, splat(0.0f), lobes.coat.alpha.x);
    brdf.lobes.coat.alpha = Real2(alpha, alpha);
    return brdf;
}

/// The whole surface, given what its base does in that direction. Leaves out a smooth coat's mirror.
SHARED_FUNCTION BsdfValue with_finish(IN(FinishBrdf) brdf, Real3 face_normal, BsdfValue base, Real3 to_light) {
    Glint coat = evaluate_glossy(brdf.lobes.coat, to_light), brushed = evaluate_glossy(brdf.lobes.brushed, to_light);
    Real1 cosine = dot(brdf.lobes.normal, to_light);
    Bool1 is_in_front = dot(face_normal, to_light) > 0.0f;
    Real3 value = pick(is_in_front, coat.value + brushed.value + evaluate_sheen(brdf.lobes, to_light),
                       evaluate_backlight(brdf.lobes, to_light));
    Real1 density = pick(is_in_front,
                         brdf.coat_chance * coat.density + brdf.brushed_chance * brushed.density +
                             pick(cosine > 0.0f, brdf.sheen_chance * (0.5f / kPi), splat(0.0f)),
                         brdf.backlight_chance * max(-cosine, 0.0f) * (1.0f / kPi));
    BsdfValue result = {base.value + value, mix(base.density, density, brdf.chance)};
    return result;
}

/// In the lobe's own frame.
SHARED_FUNCTION Real3 sample_glossy(IN(GlossyLobe) lobe, Real2 u) {
    Real3 seen = normalize(stretched_by(lobe.alpha, lobe.view));
    Real3 halfway = stretched_by(lobe.alpha, sample_cone(u, 1.0f + seen.z) + seen);
    Real3 facet = normalize(Real3(halfway.x, halfway.y, max(halfway.z, 1e-7f)));
    return facet * (2.0f * dot(lobe.view, facet)) - lobe.view;
}

/// As sample_brdf(). A mirrored sample's weight allows for the chance of taking the finish at all.
SHARED_FUNCTION BrdfSample sample_finish(IN(FinishBrdf) brdf, Real3 face_normal, Real2 u, Real1 u_part) {
    Bool1 is_coat = u_part < brdf.coat_chance;
    Bool1 is_glossy = u_part < brdf.coat_chance + brdf.brushed_chance;
    Bool1 is_backlight =
        brdf.backlight_chance > 0.0f && u_part >= brdf.coat_chance + brdf.brushed_chance + brdf.sheen_chance;
    Real3 local = pick(is_backlight, sample_cosine(u), sample_cone(u, splat(1.0f)));
    if (any_lane(is_glossy))
        local = pick(is_glossy, pick(is_coat, sample_glossy(brdf.lobes.coat, u), sample_glossy(brdf.lobes.brushed, u)),
                     local);

    Real1 side = pick(is_backlight, splat(-1.0f), splat(1.0f));
    Real3 direction = pick(is_coat, brdf.lobes.coat.frame * local, brdf.lobes.brushed.frame * local) * side;
    Real3 mirrored = schlick_fresnel(brdf.lobes.coat.f0, brdf.lobes.coat.f90, brdf.lobes.coat.view.z);
    BrdfSample result = {direction, is_coat && brdf.lobes.coat.alpha.x == 0.0f,
                         mirrored * (1.0f / max(brdf.chance * brdf.coat_chance, 1e-30f)),
                         local.z <= 0.0f || side * dot(direction, face_normal) <= 0.0f};
    return result;
}
