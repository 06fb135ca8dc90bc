// Runs shader materials at hits. hit_geometry.glsl includes it, after the functions that it needs.
#ifdef SHADER_MATERIALS
#include "gpu_scene/shaders/surface_function.glsl"

// Pixels. Samples do the filtering, so slopes are only wide enough to be well defined.
const float kShaderFootprint = 0.25;

// Slopes are those that the camera would see, if it looked at the point along `direction` from as far as it is.
void set_slopes(mat2x3 edges, vec3 position, vec3 direction) {
    const CameraModel camera = parameters.settings.camera;
    const float metres = kShaderFootprint * metres_per_pixel(parameters.settings, distance(position, camera.position));
    const vec3 right = direction_or(cross(camera.axes[1], direction), camera.axes[0]);
    const mat2x3 gradient = mat2x3(cross(direction, edges[1]), cross(edges[0], direction));
    const float volume = dot(edges[0], gradient[0]);
    const float scale = abs(volume) > 1e-30 ? metres / volume : 0;
    const vec2 dx = right * gradient * scale, dy = cross(direction, right) * gradient * scale;
    site.weight_steps = mat2x3(vec3(-dx.x - dx.y, dx), vec3(-dy.x - dy.y, dy));
    site.position_steps = edges * mat2(dx, dy);
}

// `direction` is the ray's, or zero to see the front head on. A zero normal stands for the mesh's own.
void run_shader(const Intersection hit, vec3 direction, inout Surface surface) {
    HitTriangle triangle = triangle_of(hit);
    if (triangle.batch.shader == 0u) return;
    RayShading shading = triangle.batch.shading.at[0];
    const mat4x3 to_world =
        transpose(mat3x4(triangle.instance.to_world[0], triangle.instance.to_world[1], triangle.instance.to_world[2]));
    Posture posture = Posture(shading.poses, PoseState(0u, 0));
    if (IS_SET(shading.pose_states)) posture.state = shading.pose_states.at[triangle.copy];
    start_site(shading.binding, mat3(to_world), shading.origin_high + (shading.origin_low + to_world[3]), posture,
               triangle.copy, kMomentNow, triangle.vertices);
    site.binding.moments = shading.moment;
    site.center_weights = triangle.weights;

    const mat3 corners = world_corners(triangle);
    const mat2x3 edges = mat2x3(corners[1] - corners[0], corners[2] - corners[0]);
    const vec3 position = corners[0] + edges * triangle.weights.yz;
    const vec3 front =
        direction_or(cross(edges[0], edges[1]), vec3(0, 1, 0)) * (triangle.instance.is_mirrored != 0u ? -1 : 1);
    set_slopes(edges, position, direction_or(direction, -front));
    mat3x4 extras = mat3x4(0);
    if (IS_SET(shading.extras)) {
        [[unroll]] for (int corner = 0; corner < 3; ++corner) extras[corner] =
            shading.extras.at[triangle.posed_vertices[corner]];
    }
    site.extra_steps = extras * site.weight_steps;

    if (surface.normal == vec3(0)) surface.normal = direction_or(smooth_normal(triangle), front);
    const float side = dot(front, direction) > 0 ? -1 : 1;
    surface.normal *= side;
    MaterialAddress material = MaterialAddress(triangle.batch.material);
    change_surface(triangle.batch.shader, material, shading.origin_high + (shading.origin_low + position),
                   extras * triangle.weights, material_color(material, surface_point(triangle)).a, surface);
    surface.normal *= side;
}

float shaded_coverage(const Intersection hit, vec3 direction, float base_coverage) {
    HitTriangle triangle = triangle_of(hit);
    if (triangle.batch.shader == 0u) return base_coverage;
    Surface surface = evaluate_material(MaterialAddress(triangle.batch.material), surface_point(triangle));
    run_shader(hit, direction, surface);
    return surface.alpha;
}

#else
#define run_shader(hit, direction, surface)
#define shaded_coverage(hit, direction, base_coverage) (base_coverage)
#endif
