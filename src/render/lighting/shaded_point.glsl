// A point as the lights see it. The kernel's parameters, with their `albedo_table`, are declared first.
#ifndef DEWDROP_RENDER_SHADED_POINT_GLSL
#define DEWDROP_RENDER_SHADED_POINT_GLSL

#include "render/geometry/shaded_hit.glsl"
#include "shading/brdf.h"

// Of the light that enters a wholly subsurface material, this share leaves on the far side. The rest wraps around,
const float kShareThrough = 0.4;
// to where the cosine is minus this.
const float kWrap = 0.5;
// Metres of such a material that light can cross.
const float kPenetration = 0.15;

struct ShadedPoint {
    vec3 position;
    vec3 normal;
    vec3 face_normal;
    vec3 to_viewer;
    float cos_view;
    float roughness;
    float subsurface;
    float error;  // Metres by which the point may lie off the surface that casts shadows.
    Lobes lobes;
    bool is_in_air;    // Then it has no sides, and scatters light evenly.
    bool is_finished;  // Only then is this set.
    FinishLobes finish;
    float coat_roughness;
};

// Light toward the viewer. The diffuse part is yet to be multiplied by the surface's colour. All that a
// finish adds counts as specular, since it has colours of its own.
struct Reflected {
    vec3 diffuse;
    vec3 specular;
};

bool shows_finish(ShadedPoint point) {
    return kSceneHasFinishes && point.is_finished;
}

ShadedPoint shaded_point(Hit hit, vec3 to_viewer) {
    ShadedPoint point;
    point.position = hit.position;
    point.normal = hit.surface.normal;
    point.face_normal = hit.face_normal;
    point.to_viewer = to_viewer;
    point.cos_view = clamp(dot(point.normal, to_viewer), 1e-3, 1);
    point.roughness = hit.surface.roughness;
    point.subsurface = hit.surface.subsurface;
    const float rounding = 1e-6;
    point.error = hit.error + rounding * length(hit.position);
    point.is_in_air = false;
    point.is_finished = kSceneHasFinishes && has_lobes(hit.surface.finish);
    if (shows_finish(point)) {
        point.finish = make_finish_lobes(parameters.albedo_table, hit.surface, to_viewer, 1);
        point.finish.backlight *= 1 - hit.surface.transmission;
        point.coat_roughness = hit.surface.finish.coat_roughness;
        point.lobes = point.finish.base;
    } else {
        point.lobes = make_lobes(hit.surface, ggx_albedo(parameters.albedo_table, point.cos_view, point.roughness));
    }
    return point;
}

ShadedPoint point_in_air(vec3 position, vec3 to_viewer) {
    FinishLobes unused;
    return ShadedPoint(position, to_viewer, to_viewer, to_viewer, 1, 1, 0, 0, lambertian_lobes(), true, false, unused,
                       0);
}

bool is_backlit(ShadedPoint point) {
    return shows_finish(point) && point.finish.backlight != vec3(0);
}

// What a finish sends toward the viewer from a light of irradiance 1, whose size adds `spread` to each lobe's alpha.
vec3 finish_response(ShadedPoint point, vec3 to_light, float spread) {
    if (!shows_finish(point)) return vec3(0);
    if (is_backlit(point) && dot(point.face_normal, to_light) < 0) return evaluate_backlight(point.finish, to_light);
    GlossyLobe coat = point.finish.coat, brushed = point.finish.brushed;
    coat.alpha = min(sqrt(coat.alpha * coat.alpha + spread * spread), 1);
    brushed.alpha = min(sqrt(brushed.alpha * brushed.alpha + spread * spread), 1);
    return evaluate_glossy(coat, to_light).value + evaluate_glossy(brushed, to_light).value +
           evaluate_sheen(point.finish, to_light);
}

#endif
