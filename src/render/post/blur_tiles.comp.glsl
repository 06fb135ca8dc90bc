// One thread per tile finds the widest spread in it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/post/blur.glsl"

void main() {
    const uvec2 tile = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(tile, tile_counts()))) return;
    const uvec2 first = tile * kBlurTile, end = min(first + kBlurTile, parameters.source.size);
    vec2 widest = vec2(0);
    for (uint y = first.y; y < end.y; ++y) {
        for (uint x = first.x; x < end.x; ++x)
            widest = wider_of(widest, spread_at(pixel_index(parameters.source.size, uvec2(x, y))));
    }
    parameters.tiles.at[pixel_index(tile_counts(), tile)] = widest;
}
