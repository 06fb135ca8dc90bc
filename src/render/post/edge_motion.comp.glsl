// The motion of the nearest surface at or beside each pixel, so that the soft edge of a moving thing moves with it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/post/nearest_neighbor.glsl"
#include "render/surfaces/motion.glsl"

void main() {
    uint index;
    uvec2 pixel;
    // No face holds what lies outside a fisheye's circle.
    if (kIsResampled && find_pixel(parameters.picture_size, pixel, index) &&
        !ray_through_pixel(parameters.resampling.at[0].camera, pixel + 0.5).is_in_image)
        Vec2s(parameters.passes[kPassMotion]).at[index] = vec2(0);
    vec2 place;
    if (!find_place(index, place)) return;
    uvec2 source;
    const uint64_t nearest = nearest_word_around(parameters.visibility, uvec2(place), source);
    Vec2s(parameters.passes[kPassMotion]).at[index] =
        nearest == 0ul ? background_motion(place) : motion_of(triangle_of_word(nearest), source + 0.5);
}
