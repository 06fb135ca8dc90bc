// Puts the background in the place of shadow catchers, under what they have caught.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "image/shadow_catcher.h"
#include "render/environment/environment.glsl"

void main() {
    uvec2 pixel;
    uint index;
    if (!find_pixel(parameters.view.size, pixel, index)) return;
    const uint64_t word = parameters.visibility.at[index];
    if (word == 0ul || (IS_SET(parameters.points.words) && parameters.points.words.at[index] > word)) return;
    const uint draw = name_of_id(parameters.geometry, id_of_word(parameters.geometry, word)).draw;
    if ((parameters.geometry.draws.at[draw].flags & kDrawShadowCatcher) == 0u) return;
    parameters.color.at[index] =
        with_caught_light(parameters.color.at[index].rgb, parameters.bare_catchers.at[index].rgb,
                          background_along(pixel_ray(parameters.view, pixel + 0.5).direction));
}
