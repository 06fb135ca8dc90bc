// How far the point at a pixel has moved on the screen.
#ifndef DEWDROP_RENDER_MOTION_GLSL
#define DEWDROP_RENDER_MOTION_GLSL

#include "render/frame.glsl"

vec3 previous_position(PlacedTriangle triangle, vec3 weights) {
    if (parameters.scene_moved == 0u) return position_at(triangle, weights);
    const Instance instance = triangle.draw.previous_instances.at[triangle.copy];
    ConstVec3s positions = triangle.draw.previous_positions;
    const mat3 corners =
        mat3(positions.at[triangle.vertices.x], positions.at[triangle.vertices.y], positions.at[triangle.vertices.z]);
    return instance.linear * (corners * weights) + relative_position(instance, parameters.view);
}

// In pixels, since the frame before.
vec2 motion_of(PlacedTriangle triangle, uvec2 pixel) {
    const vec3 weights = barycentrics_at(triangle, parameters.view, pixel + 0.5).weights;
    return project(parameters.view.to_screen, position_at(triangle, weights)) -
           project(parameters.to_previous_screen, previous_position(triangle, weights));
}

vec2 background_motion(uvec2 pixel) {
    const vec4 before = parameters.to_previous_screen * vec4(pixel_ray(parameters.view, pixel + 0.5).direction, 0);
    return before.w > 0 ? pixel + 0.5 - before.xy / before.w : vec2(0);
}

#endif
