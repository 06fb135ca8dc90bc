// One lane per tile of a large triangle finds whether they meet. The subgroup then fills each such tile together.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/raster/coverage.glsl"
#include "render/raster/fragment.glsl"

layout(local_size_x_id = 4) in;  // kMeshletsPerGroup subgroups.

// A triangle within one tile. Edge functions are divided by kSubpixels, which keeps their signs at pixel centres.
struct Tile {
    ivec3 weights;  // At the first pixel.
    ivec3 step_x;
    ivec3 step_y;
    vec3 depth;  // At the first pixel, and its change in x and in y.
    uint first_texel;
    uint shape;  // Width and height less one, a byte each, then the length of the target's rows.
    uvec2 id;
    uvec2 first_pixel;
    uint view;
};

bool set_up_tile(LargeTriangle triangle, uint number, out Tile tile) {
    View view = parameters.views.at[triangle.view & ~kViewFlag];
    const ivec2 corners[3] = triangle.corners;
    const PixelBox box = pixel_box(corners, view.size);
    const uint columns = tiles_across(box).x;
    const ivec2 first = box.first + (ivec2(number % columns, number / columns) << kTileBits);
    const ivec2 span = min(box.last - first, (1 << kTileBits) - 1);

    vec3 weights;
    bool meets = true;
    [[unroll]] for (int side = 0; side < 3; ++side) {
        const ivec2 edge = corners[(side + 2) % 3] - corners[(side + 1) % 3];
        const int64_t weight = cross64(edge, (first << kSubpixelBits) - corners[(side + 1) % 3]);
        weights[side] = float(weight);
        // Past this, no step within a tile can change the sign.
        const int64_t limit = 1 << 30;
        tile.weights[side] = int(clamp((weight + edge_bias(edge)) >> kSubpixelBits, -limit, limit));
        tile.step_x[side] = -edge.y;
        tile.step_y[side] = edge.x;
        meets = meets && tile.weights[side] + max(-edge.y, 0) * span.x + max(edge.x, 0) * span.y >= 0;
    }
    const vec2 depth_per_weight =
        (triangle.depths.yz - triangle.depths.x) / float(cross64(corners[1] - corners[0], corners[2] - corners[0]));
    tile.depth = vec3(triangle.depths.x + dot(depth_per_weight, weights.yz),
                      dot(depth_per_weight, vec2(tile.step_x.yz)) * kSubpixels,
                      dot(depth_per_weight, vec2(tile.step_y.yz)) * kSubpixels);
    tile.first_texel = view.first_texel + pixel_index(view.size, first);
    tile.shape = span.x | span.y << 8 | view.size.x << 16;
    tile.id = unpackUint2x32(triangle.id);
    tile.first_pixel = first;
    tile.view = triangle.view;
    return meets;
}

Tile tile_of_lane(Tile mine, uint lane) {
    return Tile(
        subgroupShuffle(mine.weights, lane), subgroupShuffle(mine.step_x, lane), subgroupShuffle(mine.step_y, lane),
        subgroupShuffle(mine.depth, lane), subgroupShuffle(mine.first_texel, lane), subgroupShuffle(mine.shape, lane),
        subgroupShuffle(mine.id, lane), subgroupShuffle(mine.first_pixel, lane), subgroupShuffle(mine.view, lane));
}

void fill_tile(Tile tile) {
    const bool holes = kSceneHasHoles && tile.view >= kViewFlag;
    View view;
    PlacedTriangle placed;
    if (holes) {
        view = parameters.views.at[tile.view & ~kViewFlag];
        placed = place_triangle(parameters.geometry, view, packUint2x32(tile.id));
    }
    // Lanes form a block as wide as the tile, rounded up to a power of two, which moves down it.
    const ivec2 last = ivec2(tile.shape & 0xffu, tile.shape >> 8 & 0xffu);
    const int width_bits = findMSB(last.x) + 1;
    for (int index = int(gl_SubgroupInvocationID); index >> width_bits <= last.y; index += int(kSubgroupSize)) {
        const ivec2 offset = ivec2(index & ((1 << width_bits) - 1), index >> width_bits);
        const ivec3 weights = tile.weights + tile.step_x * offset.x + tile.step_y * offset.y;
        if ((weights.x | weights.y | weights.z | (last.x - offset.x)) < 0) continue;
        if (holes && is_hole(placed, view, tile.first_pixel + offset)) continue;
        write_fragment(tile.first_texel + offset.y * (tile.shape >> 16) + offset.x, dot(tile.depth, vec3(1, offset)),
                       packUint2x32(tile.id));
    }
}

void draw_tiles(uint item, bool has_item) {
    uint entry;
    Tile mine;
    bool meets = has_item &&
                 find_entry(COUNTERS.large_triangles, parameters.large_capacity, parameters.large_starts, item, entry);
    if (meets)
        meets = set_up_tile(parameters.large_triangles.at[entry], item - parameters.large_starts.at[entry], mine);

    for (uint bits = subgroupBallot(meets).x; bits != 0u; bits &= bits - 1u)
        fill_tile(tile_of_lane(mine, findLSB(bits)));
}

void main() {
    // A subgroup fills its tiles one after another, so when tiles are few, each takes no more than its share.
    const uint tiles = min(uint(COUNTERS.large_triangles), kMostItems);
    const uint subgroups = gl_NumWorkGroups.x * gl_NumWorkGroups.y * kMeshletsPerGroup;
    const uint share = clamp((tiles + subgroups - 1u) / subgroups, 1u, min(kSubgroupSize, 32u));
    const uint subgroup = LINEAR_GROUP * kMeshletsPerGroup + gl_SubgroupID;
    const uint offset =
        subgroup + gl_SubgroupInvocationID * subgroups;  // Far apart, so that no subgroup gets only full tiles.
    for (uint first = 0; first < tiles; first += share * subgroups)
        draw_tiles(first + offset, gl_SubgroupInvocationID < share);
}
