// A point as the lights see it.
#ifndef DEWDROP_RENDER_SHADED_POINT_GLSL
#define DEWDROP_RENDER_SHADED_POINT_GLSL

#include "render/frame.glsl"
#include "shading/brdf.glsl"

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
    bool is_in_air;  // Then it has no sides, and scatters light evenly.
};

// Light toward the viewer. The diffuse part is yet to be multiplied by the surface's colour.
struct Reflected {
    vec3 diffuse;
    vec3 specular;
};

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
    point.lobes = make_lobes(hit.surface, point.cos_view, parameters.albedo_table);
    point.is_in_air = false;
    return point;
}

ShadedPoint point_in_air(vec3 position, vec3 to_viewer) {
    return ShadedPoint(position, to_viewer, to_viewer, to_viewer, 1, 1, 0, 0, Lobes(1, vec3(0), vec3(0), vec3(0)),
                       true);
}

#endif
