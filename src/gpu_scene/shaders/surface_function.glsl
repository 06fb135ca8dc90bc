// Runs a material's surface function. Include it after evaluate_material.h and a direction_or().
#ifndef DEWDROP_GPU_SCENE_SURFACE_FUNCTION_GLSL
#define DEWDROP_GPU_SCENE_SURFACE_FUNCTION_GLSL

#include "gpu_scene/shaders/site.glsl"

vec3 finite_color(vec3 color, float brightest) {
    return clamp(mix(color, vec3(0), isnan(color)), 0, brightest);
}

float unit_share(float value) {
    return finite_color(vec3(value), 1).x;
}

vec3 direction_unless_nan(vec3 direction, vec3 fallback) {
    return any(isnan(direction)) ? fallback : direction_or(direction, fallback);
}

Finish finish_of(const dewdrop_Surface own, vec3 normal) {
    const vec3 film = finite_color(vec3(own.iridescence_ior, own.iridescence_thickness, own.dispersion), kThickestFilm);
    return Finish(direction_unless_nan(own.clearcoat_normal, normal), unit_share(own.clearcoat),
                  unit_share(own.clearcoat_roughness), finite_color(own.sheen_color, 1),
                  unit_share(own.sheen_roughness), direction_unless_nan(own.anisotropy_direction, vec3(0)),
                  unit_share(own.anisotropy), unit_share(own.iridescence), clamp(film.x, 1, kHighestFilmIor), film.y,
                  finite_color(own.diffuse_transmission_color, 1), unit_share(own.diffuse_transmission), film.z);
}

// Fill in `site` first. `alpha` is the material's before its alpha mode.
void change_surface(uint shader, MaterialAddress material, vec3 position, vec4 extra, float alpha,
                    inout Surface surface) {
    const bool unlit = (material.at[0].flags & kMaterialUnlit) != 0u;
    const Surface base = surface;
    const Finish finish = base.finish;
    const vec3 reflectance =
        base.specular > 0 ? base.reflectance / base.specular : min(material.at[0].factors.reflectance, 1);
    dewdrop_Surface own = dewdrop_Surface(
        position, base.normal, extra, unlit ? base.emission : base.color, alpha, base.metallic, base.roughness,
        base.specular, unlit ? vec3(0) : base.emission, base.occlusion, base.subsurface, reflectance, finish.coat,
        finish.coat_roughness, faceforward(finish.coat_normal, -base.normal, finish.coat_normal), finish.sheen,
        finish.sheen_roughness, finish.anisotropy, finish.grain, finish.film, finish.film_ior, finish.film_thickness,
        finish.dispersion, finish.backlight, finish.backlight_color);
    run_surface_function(shader, own);

    const float brightest = 1e20;
    surface.alpha = dewdrop_discarded ? 0 : coverage_of(material, unit_share(own.alpha));
    surface.emission = finite_color(own.emission + (unlit ? own.color : vec3(0)), brightest);
    surface.normal = direction_unless_nan(own.normal, base.normal);
    if (unlit) return;
    surface.color = finite_color(own.color, 1);
    surface.metallic = unit_share(own.metallic);
    surface.roughness = unit_share(own.roughness);
    surface.specular = unit_share(own.specular);
    surface.reflectance = finite_color(own.reflectance, 1) * surface.specular;
    surface.occlusion = unit_share(own.occlusion);
    surface.subsurface = unit_share(own.subsurface);
    if (USES_FINISHES && (material.at[0].flags & kMaterialFinished) != 0u) surface.finish = finish_of(own, base.normal);
}

#endif
