// One subgroup per visible meshlet. Each lane draws a small triangle by itself, and queues any other.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/raster/clip.glsl"
#include "render/raster/fragment.glsl"

layout(local_size_x_id = 4) in;  // kMeshletsPerGroup subgroups.

// Up to this many pixels each way, edge functions fit in 32 bits.
const int kLongestSmallSide = 64;
// Over this many pixels in its box, a triangle would keep the other lanes waiting.
const int kLargestSmallArea = 48;

shared ScreenVertex screen_vertices[kMeshletsPerGroup][kMeshletVertices];
shared mat3x4 palettes[kMeshletsPerGroup][kSceneHasPoses ? kPaletteJoints : 1u];

// What the triangles of a meshlet have in common.
struct RasterState {
    uint view;
    uvec2 size;
    uint first_texel;
    bool mirrored;
    bool two_sided;
    bool holes;
};

void draw_small(RasterState state, ivec2 corners[3], vec3 depths, PixelBox box, int area, uint64_t id) {
    // Each edge lies opposite the corner of the same number, so its function is that corner's weight.
    const ivec2 edges[3] = {corners[2] - corners[1], corners[0] - corners[2], corners[1] - corners[0]};
    const ivec3 bias = ivec3(edge_bias(edges[0]), edge_bias(edges[1]), edge_bias(edges[2]));
    const ivec2 start = box.first << kSubpixelBits;
    const ivec3 step_x = -ivec3(edges[0].y, edges[1].y, edges[2].y) << kSubpixelBits;
    const ivec3 step_y = ivec3(edges[0].x, edges[1].x, edges[2].x) << kSubpixelBits;
    const ivec3 next_row = step_y - step_x * (box.last.x - box.first.x);
    ivec3 weights = bias + ivec3(cross32(edges[0], start - corners[1]), cross32(edges[1], start - corners[2]),
                                 cross32(edges[2], start - corners[0]));
    const vec2 depth_per_weight = (depths.yz - depths.x) / area;
    const float base_depth = depths.x - dot(depth_per_weight, vec2(bias.yz));

    View view;
    PlacedTriangle placed;
    if (state.holes) {
        view = parameters.views.at[state.view];
        placed = place_triangle(parameters.geometry, view, id);
    }
    // One flat loop, so that lanes with boxes of different shapes wait only for the largest.
    for (ivec2 pixel = box.first; pixel.y <= box.last.y;) {
        if ((weights.x | weights.y | weights.z) >= 0) {
            if (!state.holes || !is_hole(placed, view, pixel)) {
                write_fragment(state.first_texel + pixel_index(state.size, pixel),
                               base_depth + dot(depth_per_weight, vec2(weights.yz)), id);
            }
        }
        const bool row_ends = pixel.x == box.last.x;
        weights += row_ends ? next_row : step_x;
        pixel = row_ends ? ivec2(box.first.x, pixel.y + 1) : ivec2(pixel.x + 1, pixel.y);
    }
}

void draw_triangle(RasterState state, ScreenVertex first, ScreenVertex second, ScreenVertex third, uint64_t id,
                   bool may_be_small) {
    const ivec2 low = min(first.corner, min(second.corner, third.corner));
    const ivec2 high = max(first.corner, max(second.corner, third.corner));
    const PixelBox box = pixel_box(low, high, state.size);
    if (any(greaterThan(box.first, box.last))) return;

    const int64_t area = cross64(second.corner - first.corner, third.corner - first.corner);
    const bool clockwise = area > 0;
    if (area == 0 || (!state.two_sided && clockwise != state.mirrored)) return;
    const ivec2 corners[3] = {first.corner, clockwise ? second.corner : third.corner,
                              clockwise ? third.corner : second.corner};
    const vec3 depths =
        vec3(first.depth, clockwise ? vec2(second.depth, third.depth) : vec2(third.depth, second.depth));

    const ivec2 pixels = box.last - box.first + 1;
    if (may_be_small && max(high.x - low.x, high.y - low.y) <= kLongestSmallSide * kSubpixels &&
        pixels.x * pixels.y <= kLargestSmallArea) {
        draw_small(state, corners, depths, box, abs(int(area)), id);
    } else {
        const ivec2 tiles = tiles_across(box);
        push_large_triangle(LargeTriangle(corners, id, depths, state.view | (state.holes ? kViewFlag : 0u)),
                            tiles.x * tiles.y);
    }
}

// Poses each joint of a meshlet's palette once, for all of its vertices.
void load_palette(Posture posture, GpuMesh mesh, uint meshlet) {
    const uvec2 range = mesh.palette_ranges.at[meshlet];
    for (uint slot = gl_SubgroupInvocationID; slot < range.y; slot += kSubgroupSize) {
        palettes[gl_SubgroupID][slot] = joint_rows(posture, mesh.palettes.at[range.x + slot]);
    }
}

// What a meshlet's vertices come from.
struct VertexSource {
    Draw draw;
    View view;
    VisibleMeshlet visible;
    Posture posture;
    mat4 to_screen;
};

// As vertex_position(), once the palette is loaded.
vec3 position_from_palette(VertexSource source, uint vertex) {
    Draw draw = source.draw;
    Posture posture = source.posture;
    const uint copy = source.visible.copy;
    if (is_terrain(draw))
        return patch_vertex(draw.terrain, source.view, patch_of(draw.terrain, copy, source.visible.meshlet), vertex);
    precise mat3x4 skinning = mat3x4(1);
#define JOINT_IN_PALETTE(slot) palettes[gl_SubgroupID][slot]
    if (is_posed(draw) && posture.frames.joint_count > 0u) {
        BLEND_JOINTS(skinning, draw.mesh, vertex, JOINT_IN_PALETTE);
    }
    return mesh_vertex(draw, draw.instances.at[copy], posture, copy, vertex, skinning, kMomentNow);
}

void draw_clipped(RasterState state, VertexSource source, uvec3 vertices, uint64_t id) {
    vec4 corners[3];
    [[dont_unroll]] for (int corner = 0; corner < 3; ++corner) corners[corner] =
        transform_point(source.to_screen, position_from_palette(source, vertices[corner]));
    const Polygon polygon = clip_triangle(corners[0], corners[1], corners[2]);
    [[dont_unroll]] for (int last = 2; last < polygon.count; ++last) {
        draw_triangle(state, round_vertex(polygon.corners[0]), round_vertex(polygon.corners[last - 1]),
                      round_vertex(polygon.corners[last]), id, false);
    }
}

void draw_meshlet(uint group) {
    uint entry;
    if (!find_meshlet(group, entry)) return;
    const VisibleMeshlet visible = parameters.meshlets.at[entry];
    View view = parameters.views.at[visible.view];
    Draw draw = parameters.geometry.draws.at[visible.draw];
    const Instance instance = instance_of(draw, visible.copy, view);
    const MeshletSpan meshlet = span_of(draw, visible.meshlet);
    const mat4 to_screen = mesh_to_screen(view.to_screen, instance, relative_position(instance, view));

    Posture posture = posture_of(draw, visible.copy);
    if (is_posed(draw) && posture.frames.joint_count > 0u) load_palette(posture, draw.mesh, visible.meshlet);
    if (kSceneHasPoses) subgroupBarrier();
    VertexSource source = VertexSource(
        draw, view, VisibleMeshlet(visible.draw, visible.copy, visible.meshlet, visible.view), posture, to_screen);

    for (uint vertex = gl_SubgroupInvocationID; vertex < meshlet.vertex_count; vertex += kSubgroupSize) {
        const vec4 screen = transform_point(to_screen, position_from_palette(source, meshlet.first_vertex + vertex));
        screen_vertices[gl_SubgroupID][vertex] =
            needs_clipping(screen) ? ScreenVertex(ivec2(kNeedsClipping), 0) : round_vertex(screen);
    }
    subgroupBarrier();

    const RasterState state =
        RasterState(visible.view, view.size, view.first_texel, instance.scale < 0, is_two_sided(draw), has_holes(draw));
    const uint64_t first_id = first_id_of_meshlet(draw, visible.copy, visible.meshlet);
    for (uint triangle = gl_SubgroupInvocationID; triangle < meshlet.triangle_count; triangle += kSubgroupSize) {
        const uvec3 vertices = triangle_vertices(draw, meshlet.first_triangle + triangle);
        const ScreenVertex first = screen_vertices[gl_SubgroupID][vertices.x];
        const ScreenVertex second = screen_vertices[gl_SubgroupID][vertices.y];
        const ScreenVertex third = screen_vertices[gl_SubgroupID][vertices.z];
        if (min(first.corner.x, min(second.corner.x, third.corner.x)) == kNeedsClipping) {
            draw_clipped(state, source, meshlet.first_vertex + vertices, first_id + triangle);
        } else {
            draw_triangle(state, first, second, third, first_id + triangle, true);
        }
    }
}

void main() {
    FOR_EACH_GROUP(group, min(COUNTERS.meshlets, parameters.meshlet_capacity), kMeshletsPerGroup) {
        draw_meshlet(group);
        subgroupBarrier();
    }
}
