// Adds the sums of additive particles to the picture.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/frame.glsl"
#include "render/post/picture.glsl"

void main() {
    uvec2 pixel;
    uint index;
    if (!find_pixel(parameters.view.size, pixel, index)) return;
    const uvec3 steps = Uvec4s(parameters.particles.sums).at[index].xyz;
    if (steps == uvec3(0)) return;
    const vec4 color = parameters.color.at[index] + vec4(steps / parameters.particles.steps_per_radiance, 0);
    parameters.color.at[index] = with_visible_glow(color);
}
