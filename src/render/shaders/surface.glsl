// Runs a material's surface function at a pixel. hit.glsl includes it, after the types that it needs.
#include "gpu_scene/shaders/surface_function.glsl"

// `alpha` is the material's before its alpha mode.
void apply_surface_function(inout Hit hit, PlacedTriangle triangle, uvec3 corners, Barycentrics at, float footprint,
                            float alpha) {
    Draw draw = triangle.draw;
    start_site(draw, triangle.instance, posture_of(draw, triangle.copy), triangle.copy, kMomentNow, corners);
    site.center_weights = at.weights;
    site.weight_steps = mat2x3(at.dx, at.dy) * footprint;
    site.position_steps = mat3(vec3(0), triangle.edges[0], triangle.edges[1]) * site.weight_steps;
    site.extra_steps = triangle.extras * site.weight_steps;

    const vec3 position = triangle.world_origin + mat2x3(triangle.edges[0], triangle.edges[1]) * at.weights.yz;
    change_surface(draw.shader, draw.material, position, triangle.extras * at.weights, alpha, hit.surface);
}
