// Gives the flight of particles its surroundings: the terrain, and what the camera sees.
#ifndef DEWDROP_RENDER_FLIGHT_GLSL
#define DEWDROP_RENDER_FLIGHT_GLSL

#include "gpu_scene/crowd/crowd.glsl"
#include "render/surfaces/gbuffer.glsl"

#define EmitterHandle Emitters
#define EMITTER emitter.at[0]

GpuWaypoint waypoint_of(Emitters emitter, uint index) {
    return EMITTER.path.at[index];
}

vec3 in_world(vec3 point) {
    return parameters.view.origin_high + (parameters.view.origin_low + point);
}

float depth_below_ground(vec3 point) {
    GpuHeights ground = parameters.particles.ground;
    const vec3 world = in_world(point);
    const bool is_over_ground =
        IS_SET(ground.samples) && all(lessThanEqual(abs(world.xz), 0.5 * ground.last * ground.spacing));
    return is_over_ground ? terrain_height(ground, world.xz) - world.y : -1e30;
}

// The pixel at which a point is at most `thickness` behind what the camera sees, or -1.
int pixel_hiding(vec3 point, float thickness) {
    const vec2 pixel = project(parameters.view.to_screen, point);
    if (pixel != clamp(pixel, vec2(0), parameters.view.size - 0.5)) return -1;
    const uint index = pixel_index(parameters.view.size, uvec2(pixel));
    const float seen = parameters.gbuffer.distances.at[index];
    if (seen == 0) return -1;
    const vec3 surface = point_along(pixel_ray(parameters.view, floor(pixel) + 0.5), seen);
    const float behind =
        dot(surface - point, unpack_surface(parameters.gbuffer.surfaces.at[index], surface).face_normal);
    return behind > 0 && distance_ahead_of(parameters.view, point) - seen < 4 * thickness && behind < thickness
               ? int(index)
               : -1;
}

bool is_inside_something(Emitters emitter, vec3 point, float thickness) {
    return depth_below_ground(point) > 0 ||
           (EMITTER.collision == kCollideWithDepth && pixel_hiding(point, thickness) >= 0);
}

vec3 normal_of_obstacle(Emitters emitter, vec3 inside, float thickness) {
    if (depth_below_ground(inside) > 0) return terrain_normal(parameters.particles.ground, in_world(inside).xz, 0);
    return unpack_surface(parameters.gbuffer.surfaces.at[max(pixel_hiding(inside, thickness), 0)], inside).face_normal;
}

vec3 in_world(Emitters emitter, vec3 point) {
    return in_world(point);
}

float depth_below_ground(Emitters emitter, vec3 point) {
    return depth_below_ground(point);
}

#include "shading/particles/flight.h"

#endif
