// Rays and depths of a view.
#ifndef DEWDROP_RENDER_VIEW_GLSL
#define DEWDROP_RENDER_VIEW_GLSL

#include "render/view.h"

struct Ray {
    vec3 origin;
    vec3 direction;  // Advances one metre along the view axis.
};

bool is_parallel(View view) {
    return view.depth_range > 0;
}

Ray pixel_ray(View view, vec2 pixel) {
    const vec3 offset = view.corner + pixel.x * view.right + pixel.y * view.down;
    return is_parallel(view) ? Ray(view.eye + offset, view.forward) : Ray(view.eye, offset);
}

vec3 point_along(Ray ray, float distance_ahead) {
    return ray.origin + ray.direction * distance_ahead;
}

// Metres along the view axis.
float distance_of_depth(View view, float depth) {
    return is_parallel(view) ? view.near + (1 - depth) * view.depth_range : view.near / depth;
}

float distance_ahead_of(View view, vec3 point) {
    return dot(point - view.eye, view.forward);
}

float metres_per_pixel(View view, float distance_ahead) {
    return is_parallel(view) ? view.pixel_size : view.pixel_size * distance_ahead;
}

vec2 project(mat4 to_screen, vec3 point) {
    const vec4 screen = to_screen * vec4(point, 1);
    return screen.xy / max(screen.w, 1e-20);
}

uint pixel_index(uvec2 size, uvec2 pixel) {
    return pixel.y * size.x + pixel.x;
}

#endif
