// One group per square of a view draws the bodies in it, a triangle for each thread. It leaves the square to rays if
// the lens bends straight lines, or if they would be quicker.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "batch/views/first_hits.glsl"

// A triangle over more pixels than this is drawn by its whole subgroup.
const uint kMostPixelsAlone = 12u;
// Many layers of large triangles are slow too. This also keeps loops within what software drivers allow.
const uint kMostTurns = 8192u;
const float kRoundingPixels = 1.0 / 256;

// The clearing is ordered with other threads' atomics.
layout(buffer_reference, scalar, buffer_reference_align = 8) coherent buffer CoherentHits {
    uint64_t at[];
};

Tile tile;
// From the world to x and y in the tile's pixels, whose samples lie at whole numbers; the distance past the near plane;
// and w, by which x and y are yet to be divided.
mat4 to_tile;
float farthest;
uint turns;  // Of this subgroup.
shared bool is_given_up;

mat4 map_to_tile(const CameraModel camera) {
    const mat3 to_camera = transpose(camera.axes);
    const vec2 center = camera.principal_point - tile.corner - place_in_pixel();
    const vec4 by_w = vec4(center, 0, 1);
    const float parallel = float(camera.type == kParallelCamera);
    const mat4 projection =
        mat4(vec4(camera.focal_length.x, 0, 0, 0), vec4(0, camera.focal_length.y, 0, 0),
             vec4(0, 0, 1, 0) + by_w * (1 - parallel), vec4(0, 0, -camera.near, 0) + by_w * parallel);
    return projection * mat4(affine_map(to_camera, to_camera * -camera.position));
}

// How far a point lies within the tile's left, top, right and bottom edges.
vec4 within_edges(vec4 point) {
    return vec4(point.xy + 0.5 * point.w, (tile.size - 0.5) * point.w - point.xy);
}

RayInstance instance_of(uint body) {
    return instances_in(parameters.placed.instances).at[body];
}

bool is_in_tile(uint body) {
    if (body >= parameters.scene.body_count || !is_shown(body)) return false;
    const mat4 map = to_tile * mat4(map_of(instance_of(body).to_world));
    const vec4 sphere = parameters.scene.bodies.at[body].sphere, center = map * vec4(sphere.xyz, 1);
    const mat3x4 slopes = mat3x4(within_edges(map[0]), within_edges(map[1]), within_edges(map[2]));
    const vec4 reach = sphere.w * sqrt(slopes[0] * slopes[0] + slopes[1] * slopes[1] + slopes[2] * slopes[2]);
    return all(greaterThanEqual(within_edges(center) + reach, vec4(0))) &&
           center.z + sphere.w * length(vec3(map[0].z, map[1].z, map[2].z)) >= 0;
}

bool has_few_triangles() {
    const uint most = kMostTrianglesPerPixel * tile.size.x * tile.size.y;
    uint count = 0u;
    for (uint body = gl_SubgroupInvocationID; body < parameters.scene.body_count; body += kSubgroupSize) {
        if (is_in_tile(body))
            count += min(parameters.scene.levels.at[instance_of(body).batch].triangle_count, most + 1u);
    }
    return subgroupAdd(count) <= most;
}

// The watertight test of intersect_triangle(), for which the projection has done most. It needs no clipping.
void draw_pixel(const mat3x4 corners, float winding, uint body, uint triangle, uvec2 pixel) {
    const mat4x3 rows = transpose(corners);
    precise const vec3 x = fma(rows[3], vec3(-float(pixel.x)), rows[0]),
                       y = fma(rows[3], vec3(-float(pixel.y)), rows[1]);
    precise const vec3 weights = x.yzx * y.zxy - y.yzx * x.zxy;
    const float total = weights.x + weights.y + weights.z, depth = dot(weights, rows[2]) / total;
    if ((max_of(weights) > 0 && max_of(-weights) > 0) || total * winding > 0 || !(depth > 0 && depth <= farthest))
        return;
    atomicMin(CoherentHits(parameters.images.first_hits).at[index_of(tile.corner + pixel)],
              pack_hit(depth, body, triangle));
}

// The first pixel that a triangle may cover, and how many there are each way.
uvec4 bounds_of(const mat3x4 corners, float winding) {
    const mat4x3 rows = transpose(corners);
    if (max_of(rows[2]) <= 0) return uvec4(0);
    if (max_of(-rows[3]) > -1e-6 * max_of(rows[3])) {
        const vec4 within = max(within_edges(corners[0]), max(within_edges(corners[1]), within_edges(corners[2])));
        return any(lessThan(within, vec4(0))) ? uvec4(0) : uvec4(0, 0, tile.size);
    }
    const vec3 x = rows[0] / rows[3], y = rows[1] / rows[3];
    const vec2 low = clamp(ceil(-vec2(max_of(-x), max_of(-y)) - kRoundingPixels), vec2(0), vec2(tile.size));
    const vec2 end = clamp(floor(vec2(max_of(x), max_of(y)) + kRoundingPixels) + 1, low, vec2(tile.size));
    const float area = (x[1] - x[0]) * (y[2] - y[0]) - (y[1] - y[0]) * (x[2] - x[0]);
    return area * winding > kRoundingPixels ? uvec4(0) : uvec4(low, end - low);
}

void draw_together(const mat3x4 corners, float winding, uint body, uint triangle, uvec4 bounds) {
    const uint pixels = bounds.z * bounds.w;
    const float per_column = 1.0 / bounds.z;
    for (uint number = gl_SubgroupInvocationID; number < pixels; number += kSubgroupSize) {
        const uint row = uint((number + 0.5) * per_column);
        draw_pixel(corners, winding, body, triangle, bounds.xy + uvec2(number - row * bounds.z, row));
    }
    turns += pixels / kSubgroupSize + 1u;
}

// Rounds alike for each triangle that a vertex is in.
vec4 project_corner(const mat4 map, uvec4 corner) {
    const vec3 position = uintBitsToFloat(corner.xyz);
    precise const vec4 projected =
        fma(map[0], position.xxxx, fma(map[1], position.yyyy, fma(map[2], position.zzzz, map[3])));
    return projected;
}

void draw_body(uint body) {
    const RayInstance instance = instance_of(body);
    const mat4 map = to_tile * mat4(map_of(instance.to_world));
    ConstUvec4s source = parameters.scene.levels.at[instance.batch].corners;
    const uint count = parameters.scene.levels.at[instance.batch].triangle_count;
    const uint first_part = parameters.scene.bodies.at[body].first_body_part;
    // Subgroups take turns to start, or the first would have all of the small bodies.
    for (uint first = (gl_SubgroupID + body) * kSubgroupSize % gl_WorkGroupSize.x; first < count && turns < kMostTurns;
         first += gl_WorkGroupSize.x) {
        const uint triangle = first + gl_SubgroupInvocationID, row = 3u * min(triangle, count - 1u);
        const mat3x4 corners = mat3x4(project_corner(map, source.at[row]), project_corner(map, source.at[row + 1u]),
                                      project_corner(map, source.at[row + 2u]));
        const float winding = parameters.scene.body_parts.at[first_part + source.at[row].w].winding *
                              (instance.is_mirrored != 0u ? -1 : 1);
        const uvec4 bounds = triangle < count ? bounds_of(corners, winding) : uvec4(0);
        const uint pixels = bounds.z * bounds.w;
        bool is_large = pixels > kMostPixelsAlone;
        uvec2 step = uvec2(0);
        for (uint left = is_large ? 0u : pixels; left > 0u; --left) {
            draw_pixel(corners, winding, body, triangle, bounds.xy + step);
            step = step.x + 1u < bounds.z ? step + uvec2(1, 0) : uvec2(0, step.y + 1u);
        }
        while (subgroupAny(is_large)) {
            const uint owner = subgroupBallotFindLSB(subgroupBallot(is_large));
            draw_together(mat3x4(subgroupShuffle(corners[0], owner), subgroupShuffle(corners[1], owner),
                                 subgroupShuffle(corners[2], owner)),
                          subgroupShuffle(winding, owner), body, first + owner, subgroupShuffle(bounds, owner));
            is_large = is_large && owner != gl_SubgroupInvocationID;
        }
        turns += 2u;
    }
}

void fill_tile(uint64_t word) {
    for (uint x = gl_LocalInvocationIndex; x < tile.size.x; x += gl_WorkGroupSize.x) {
        for (uint y = 0u; y < tile.size.y; ++y)
            CoherentHits(parameters.images.first_hits).at[index_of(tile.corner + uvec2(x, y))] = word;
    }
}

// Every group that calls this writes the same.
void write_ray_groups() {
    const uint axis = gl_LocalInvocationIndex;
    if (axis < 3u) parameters.images.ray_groups.at[axis] = uvec3(parameters.pixel_groups, 1)[axis];
}

void main() {
    if (!find_tile(kRasterSide, tile)) return;
    const CameraModel camera = this_camera();
    to_tile = map_to_tile(camera);
    farthest = camera.far > 0 ? camera.far - camera.near : kEndless;
    const bool draws = !sees_around(camera) && camera.is_distorted == 0u && has_few_triangles();
    fill_tile(draws ? kNoSurface : kLeftToRays);
    is_given_up = false;
    turns = 0u;
    memoryBarrierBuffer();
    barrier();
    for (uint first = 0u; draws && first < parameters.scene.body_count; first += kSubgroupSize) {
        bool is_waiting = is_in_tile(first + gl_SubgroupInvocationID);
        while (turns < kMostTurns && subgroupAny(is_waiting)) {
            const uint next = subgroupBallotFindLSB(subgroupBallot(is_waiting));
            draw_body(first + next);
            is_waiting = is_waiting && next != gl_SubgroupInvocationID;
        }
    }
    if (turns >= kMostTurns) is_given_up = true;
    memoryBarrierBuffer();
    barrier();
    if (is_given_up) fill_tile(kLeftToRays);
    if (is_given_up || !draws) write_ray_groups();
}
