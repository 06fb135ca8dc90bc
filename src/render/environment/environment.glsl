// A frame's environment, as its view sees it.
#ifndef DEWDROP_RENDER_ENVIRONMENT_GLSL
#define DEWDROP_RENDER_ENVIRONMENT_GLSL

#include "render/frame.glsl"

#define ENVIRONMENT parameters.environment
#include "render/environment/ambient.glsl"

vec4 background_along(vec3 direction) {
    return background_along(direction,
                            is_parallel(parameters.view) ? 1e-9 : parameters.view.pixel_size * parameters.footprint);
}

// The share of a point's light that haze lets through to the eye.
float clear_share(vec3 position, vec3 to_viewer) {
    return exp(dot(position - parameters.view.eye, to_viewer) * parameters.environment.haze_per_metre);
}

// What is left of `radiance` from a point by the time it reaches the eye, with what the air adds on the way.
vec3 through_haze(vec3 radiance, vec3 position, vec3 to_viewer) {
    if (parameters.environment.haze_per_metre == 0) return radiance;
    return mix(haze_color(to_viewer), radiance, clear_share(position, to_viewer));
}

#endif
