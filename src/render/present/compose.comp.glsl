// One thread per pixel of a window lays its pictures and its overlay over one another.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "image/overlay/tiles.h"
#include "render/present/compose.h"

layout(local_size_x = kScreenGroupWidth, local_size_y = kScreenGroupHeight) in;
PARAMETERS(ComposeParameters);

// Multiplied by alpha.
vec4 pane_texel(GpuPane pane, ivec2 texel) {
    const uvec2 inside = clamp(texel, ivec2(0), ivec2(pane.size) - 1);
    const vec4 color = unpackUnorm4x8(pane.pixels.at[inside.y * pane.size.x + inside.x]);
    return vec4(color.rgb, 1) * color.a;
}

vec4 pane_color(GpuPane pane, vec2 center) {
    const vec2 place = (center - pane.corner) * pane.scale - 0.5, share = fract(place);
    const ivec2 first = ivec2(floor(place));
    if (share == vec2(0)) return pane_texel(pane, first);
    return mix(mix(pane_texel(pane, first), pane_texel(pane, first + ivec2(1, 0)), share.x),
               mix(pane_texel(pane, first + ivec2(0, 1)), pane_texel(pane, first + 1), share.x), share.y);
}

void main() {
    const uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, parameters.size))) return;
    const vec2 center = pixel + 0.5;
    vec3 color = parameters.background;
    for (uint index = 0u; index < parameters.pane_count; ++index) {
        const vec4 shown = parameters.panes[index].shown;
        if (any(lessThan(center, shown.xy)) || any(greaterThanEqual(center, shown.zw))) continue;
        const vec4 over = pane_color(parameters.panes[index], center);
        color = color * (1 - over.a) + over.rgb;
    }
    uint bytes = packUnorm4x8(vec4(color, 1));
    if (all(lessThan(pixel, parameters.overlay_size))) {
        const uint entry = parameters.overlay_tiles.at[overlay_tile_of(pixel, parameters.overlay_size.x)];
        if (entry != 0u) bytes = bytes_over(parameters.overlay_texels.at[overlay_texel_of(pixel, entry)], bytes);
    }
    if (parameters.is_bgra != 0u) bytes = bytes & 0xff00ff00u | bytes >> 16 & 0xffu | (bytes & 0xffu) << 16;
    parameters.window.at[pixel.y * parameters.size.x + pixel.x] = bytes;
}
