// A terrain's heights.
#ifndef DEWDROP_GPU_SCENE_HEIGHTS_GLSL
#define DEWDROP_GPU_SCENE_HEIGHTS_GLSL

#include "gpu_scene/terrain/terrain.h"

float height_of_sample(GpuHeights heights, uvec2 place) {
    return heights.samples.at[place.y * (heights.last.x + 1u) + place.x];
}

// From the world's X and Z to columns and rows of samples.
vec2 grid_place(GpuHeights heights, vec2 world) {
    return world / heights.spacing + 0.5 * heights.last;
}

// The heights at a cell's corners, in the order of rows, and where in the cell a place lies.
vec4 cell_heights(GpuHeights heights, vec2 place, out vec2 within) {
    const vec2 inside = clamp(place, vec2(0), heights.last);
    const uvec2 cell = min(uvec2(inside), heights.last - 1u);
    within = inside - cell;
    return vec4(height_of_sample(heights, cell), height_of_sample(heights, cell + uvec2(1, 0)),
                height_of_sample(heights, cell + uvec2(0, 1)), height_of_sample(heights, cell + 1u));
}

// As height_at().
float terrain_height(GpuHeights heights, vec2 world) {
    vec2 within;
    const vec4 corners = cell_heights(heights, grid_place(heights, world), within);
    const float side = within.x > within.y ? corners.y : corners.z;
    return corners.x + (side - corners.x) * max(within.x, within.y) + (corners.w - side) * min(within.x, within.y);
}

float smooth_height(GpuHeights heights, vec2 place) {
    vec2 within;
    const vec4 corners = cell_heights(heights, place, within);
    return mix(mix(corners.x, corners.y, within.x), mix(corners.z, corners.w, within.x), within.y);
}

// From the full heights, averaged over at least `blur` metres each way.
vec3 terrain_normal(GpuHeights heights, vec2 world, float blur) {
    const vec2 place = clamp(grid_place(heights, world), vec2(0), heights.last);
    const vec2 reach = max(blur / heights.spacing, 1);
    const vec2 low = max(place - reach, 0), high = min(place + reach, heights.last);
    const vec2 rise =
        vec2(smooth_height(heights, vec2(high.x, place.y)) - smooth_height(heights, vec2(low.x, place.y)),
             smooth_height(heights, vec2(place.x, high.y)) - smooth_height(heights, vec2(place.x, low.y)));
    const vec2 gradient = rise / ((high - low) * heights.spacing);
    return normalize(vec3(-gradient.x, 1, -gradient.y));
}

#endif
