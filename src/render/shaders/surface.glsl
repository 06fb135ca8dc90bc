// Runs a material's surface function. hit.glsl includes it, after the types that it needs.

vec3 finite_color(vec3 color, float brightest) {
    return clamp(mix(color, vec3(0), isnan(color)), 0, brightest);
}

float unit_share(float value) {
    return finite_color(vec3(value), 1).x;
}

// `alpha` is the material's before its alpha mode.
void apply_surface_function(inout Hit hit, PlacedTriangle triangle, uvec3 corners, Barycentrics at, float footprint,
                            float alpha) {
    Draw draw = triangle.draw;
    start_site(draw, triangle.instance, posture_of(draw, triangle.copy), triangle.copy, kMomentNow, corners);
    site.center_weights = at.weights;
    site.weight_steps = mat2x3(at.dx, at.dy) * footprint;
    site.position_steps = mat3(vec3(0), triangle.edges[0], triangle.edges[1]) * site.weight_steps;
    site.extra_steps = triangle.extras * site.weight_steps;

    const bool unlit = (draw.flags & kMaterialUnlit) != 0u;
    const Surface base = hit.surface;
    dewdrop_Surface own = dewdrop_Surface(
        triangle.world_origin + mat2x3(triangle.edges[0], triangle.edges[1]) * at.weights.yz, base.normal,
        triangle.extras * at.weights, unlit ? base.emission : base.color, alpha, base.metallic, base.roughness,
        base.specular, unlit ? vec3(0) : base.emission, base.occlusion, base.subsurface);
    run_surface_function(draw.shader, own);

    const float brightest = 1e20;
    hit.surface.alpha = dewdrop_discarded ? 0 : coverage_of(draw.material, unit_share(own.alpha));
    hit.surface.emission = finite_color(own.emission + (unlit ? own.color : vec3(0)), brightest);
    hit.surface.normal = any(isnan(own.normal)) ? base.normal : direction_or(own.normal, base.normal);
    if (unlit) return;
    hit.surface.color = finite_color(own.color, 1);
    hit.surface.metallic = unit_share(own.metallic);
    hit.surface.roughness = unit_share(own.roughness);
    hit.surface.specular = unit_share(own.specular);
    hit.surface.reflectance =
        (base.specular > 0 ? base.reflectance / base.specular : min(draw.material.at[0].reflectance, 1)) *
        hit.surface.specular;
    hit.surface.occlusion = unit_share(own.occlusion);
    hit.surface.subsurface = unit_share(own.subsurface);
}
