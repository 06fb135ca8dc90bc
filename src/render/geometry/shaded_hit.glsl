// A surface at one point, however that was found.
#ifndef DEWDROP_RENDER_SHADED_HIT_GLSL
#define DEWDROP_RENDER_SHADED_HIT_GLSL

#include "render/geometry/geometry.glsl"

// A shaded point. Both of its normals are on the viewer's side.
struct Hit {
    Surface surface;
    vec3 position;
    vec3 face_normal;
    float error;  // Metres by which its level of detail may differ from the full mesh.
    bool from_behind;
};

// What lets light through casts a lighter shadow. Even a clear pane reflects some, and a solid turns more aside. The
// last number of `color` is its coverage.
float shadow_opacity(const Surface surface, vec4 color) {
    const float passed = surface.transmission * (1 - surface.metallic) * (color.r + color.g + color.b) / 3;
    return color.a * (1 - (surface.thickness > 0 ? 0.75 : 0.9) * passed);
}

// Curvature within a pixel spreads a highlight as roughness does; left out, it sparkles.
float with_curvature(float roughness, float normal_variance) {
    const float most_added = 0.1;
    return sqrt(sqrt(min(pow(roughness + 1e-6, 4) + min(2 * normal_variance, most_added), 1)));
}

#endif
