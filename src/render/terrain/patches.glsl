// Which of a terrain's patches a view draws, and where their vertices are.
//
// The error allowed at a point depends only on its place on the map. A patch is drawn where its level is fine enough
// and the next is not. As the allowed error nears the next level's, each odd vertex slides onto its even neighbour, so
// the patch has become the coarser one by the time it meets or gives way to it: nothing cracks and nothing pops.
#ifndef DEWDROP_RENDER_PATCHES_GLSL
#define DEWDROP_RENDER_PATCHES_GLSL

#include "gpu_scene/terrain/heights.glsl"

// Shares of the next level's error, between which vertices slide.
const float kSlideStart = 0.72;
const float kSlideEnd = 0.98;
// The allowed error changes across a patch by at most this share of its level's. It must be under 2 * kSlideStart - 1,
// so that a coarser neighbour has not begun to slide where the two meet.
const float kMostErrorChange = 0.4;

// A square of the map. A patch at `level`, or with a greater `level`, a square that holds several.
struct Patch {
    uvec2 place;
    uint level;
};

Patch patch_of(TerrainAddress terrain, uint block, uint number) {
    const uint word = terrain.at[0].blocks.at[block];
    const uvec2 within = uvec2(number, number >> kBlockShift) & ((1u << kBlockShift) - 1u);
    return Patch((uvec2(word, word >> 12) & 0xfffu) << kBlockShift | within, word >> 24);
}

Patch ancestor_of(Patch square, uint levels) {
    return Patch(square.place >> levels, square.level + levels);
}

// Along X and Z, from the view's origin. Subtracting that before anything else keeps near ground steady on a large map.
vec2 from_origin(GpuHeights heights, View view, uvec2 place) {
    precise vec2 world = (vec2(min(place, heights.last)) - 0.5 * heights.last) * heights.spacing;
    precise vec2 relative = (world - view.origin_high.xz) - view.origin_low.xz;
    return relative;
}

vec3 sample_from_origin(GpuHeights heights, View view, uvec2 place) {
    precise float height =
        (height_of_sample(heights, min(place, heights.last)) - view.origin_high.y) - view.origin_low.y;
    const vec2 across = from_origin(heights, view, place);
    return vec3(across.x, height, across.y);
}

// The least and the greatest X and Z.
vec4 sides_of(GpuHeights heights, View view, Patch square) {
    const uint shift = square.level + kPatchShift;
    return vec4(from_origin(heights, view, square.place << shift),
                from_origin(heights, view, (square.place + 1u) << shift));
}

float allowed_error_at(TerrainAddress terrain, View view, vec2 point) {
    const float eye_height = view.origin_high.y + view.eye.y;
    precise vec3 gap = vec3(point - view.eye.xz,
                            eye_height - clamp(eye_height, terrain.at[0].whole_range.x, terrain.at[0].whole_range.y));
    precise float allowed =
        fma(sqrt(fma(gap.x, gap.x, fma(gap.y, gap.y, gap.z * gap.z))), view.detail_per_metre, view.detail_at_eye);
    return allowed;
}

// The allowed error from which a level is fine enough.
float level_error(TerrainAddress terrain, View view, uint level) {
    if (level > terrain.at[0].top_level) return 1e30;
    precise float diagonal = length(terrain.at[0].heights.spacing) * (kPatchCells << level);
    precise float error = max(terrain.at[0].errors[level], diagonal * view.detail_per_metre / kMostErrorChange);
    return error;
}

// Whether `level` is fine enough for all of a square.
bool is_fine_enough(TerrainAddress terrain, View view, Patch square, uint level) {
    const vec4 sides = sides_of(terrain.at[0].heights, view, square);
    return level == 0u ||
           allowed_error_at(terrain, view, clamp(view.eye.xz, sides.xy, sides.zw)) >= level_error(terrain, view, level);
}

bool is_drawn(TerrainAddress terrain, View view, Patch square) {
    return all(lessThan(square.place, patches_across(terrain.at[0].heights.last, square.level))) &&
           is_fine_enough(terrain, view, square, square.level) &&
           !is_fine_enough(terrain, view, ancestor_of(square, 1u), square.level + 1u);
}

void box_of(TerrainAddress terrain, View view, Patch square, out vec3 center, out vec3 extent) {
    const uint level = min(square.level, terrain.at[0].top_level);
    const uint row_length = patches_across(terrain.at[0].heights.last, level).x;
    const vec2 range =
        terrain.at[0].ranges.at[terrain.at[0].first_ranges[level] + square.place.y * row_length + square.place.x];
    const vec2 heights = (range - view.origin_high.y) - view.origin_low.y;
    const vec4 sides = sides_of(terrain.at[0].heights, view, square);
    const vec3 low = vec3(sides.x, heights.x, sides.y), high = vec3(sides.z, heights.y, sides.w);
    center = (low + high) / 2;
    extent = (high - low) * 0.50001;
}

uvec3 patch_triangle(uint triangle) {
    const uint row = kPatchCells + 1u;
    const uint first = triangle / (2u * kPatchCells) * row + triangle / 2u % kPatchCells;
    return first + (triangle % 2u == 0u ? uvec3(0, row, row + 1u) : uvec3(0, row + 1u, 1));
}

// From the view's origin.
vec3 patch_vertex(TerrainAddress terrain, View view, Patch square, uint vertex) {
    GpuHeights heights = terrain.at[0].heights;
    const uvec2 index = square.place * kPatchCells + uvec2(vertex % (kPatchCells + 1u), vertex / (kPatchCells + 1u));
    const vec3 own = sample_from_origin(heights, view, index << square.level);
    precise float slide =
        (allowed_error_at(terrain, view, own.xz) / level_error(terrain, view, square.level + 1u) - kSlideStart) /
        (kSlideEnd - kSlideStart);
    if (slide <= 0) return own;
    const vec3 even = sample_from_origin(heights, view, (index & ~1u) << square.level);
    precise vec3 between = fma(even - own, vec3(slide), own);
    return slide >= 1 ? even : between;
}

// Metres by which the drawn surface near a point may differ from the full heights.
float patch_error(TerrainAddress terrain, View view, Patch square, vec3 point) {
    const float allowed = allowed_error_at(terrain, view, point.xz);
    return square.level == 0u && allowed < kSlideStart * level_error(terrain, view, 1u) ? 0 : allowed;
}

#endif
