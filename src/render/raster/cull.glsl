// Deciding what to draw. Every test but the choice of detail is conservative: it changes no pixel.
#ifndef DEWDROP_RENDER_CULL_GLSL
#define DEWDROP_RENDER_CULL_GLSL

#include "render/raster/queues.glsl"

// Pixels; more than rounding can move a vertex.
const float kScreenMargin = 1.0 / 64;

// One copy of a mesh in one view.
struct Candidate {
    View view;
    Draw draw;
    Instance instance;
    vec3 position;
    uint draw_index;
    uint copy;
    uint view_index;
};

Candidate load_candidate(uint draw, uint copy, uint view) {
    Candidate candidate;
    candidate.view = parameters.views.at[view];
    candidate.draw = parameters.geometry.draws.at[draw];
    candidate.instance = instance_of(candidate.draw, copy, candidate.view);
    candidate.position = relative_position(candidate.instance, candidate.view);
    candidate.draw_index = draw;
    candidate.copy = copy;
    candidate.view_index = view;
    return candidate;
}

struct ScreenBox {
    bool outside;
    bool crosses_near;  // If so, the rest is unset.
    ivec2 first;        // The pixels whose centres it may cover.
    ivec2 last;
    float nearest_depth;
};

// Distances inside the four sides of the screen, times w.
vec4 side_distances(vec4 point, vec2 size) {
    return vec4(point.xy, size * point.w - point.xy);
}

// Follows a box of a parallel view along the light, and finds the depths between which that column holds receivers.
bool may_shade(Receivers receivers, vec3 middle, vec3 extent) {
    float highest = middle.z + extent.z, lowest = -1;
    [[unroll]] for (int index = 0; index < 4; ++index) {
        const vec4 side = receivers.sides[index];
        const float crossing = -(dot(side.xy, middle.xy) + dot(abs(side.xy), extent.xy) + side.w) / side.z;
        if (side.z > 0) lowest = max(lowest, crossing);
        if (side.z < 0) highest = min(highest, crossing);
    }
    const vec2 offset = abs(middle.xy - receivers.finer_center) + extent.xy;
    return lowest <= highest && (max(offset.x, offset.y) > receivers.finer_half_side || lowest < receivers.finer_depth);
}

ScreenBox project_box(Candidate candidate, mat4 to_screen, vec3 center, vec3 extent) {
    const mat4 matrix = mesh_to_screen(to_screen, candidate.instance, candidate.position);
    const vec4 middle = transform_point(matrix, center);
    const vec3 padded = extent + abs(center) * 2e-7;
    const vec4 x = matrix[0] * padded.x, y = matrix[1] * padded.y, z = matrix[2] * padded.z;
    const vec2 size = candidate.view.size;

    const vec4 inside = side_distances(middle, size) + abs(side_distances(x, size)) + abs(side_distances(y, size)) +
                        abs(side_distances(z, size));
    const float past_near = middle.w - middle.z;
    const float near_spread = abs(x.w - x.z) + abs(y.w - y.z) + abs(z.w - z.z);
    ScreenBox box;
    box.outside = any(lessThan(inside, vec4(0))) || past_near + near_spread < 0 ||
                  middle.z + abs(x.z) + abs(y.z) + abs(z.z) < 0 ||
                  (!is_parallel(candidate.view) && middle.w - abs(x.w) - abs(y.w) - abs(z.w) > candidate.view.reach);
    if (kTarget == kTargetShadow && IS_SET(candidate.view.receivers) && !box.outside)
        box.outside = !may_shade(candidate.view.receivers.at[0], middle.xyz, abs(x.xyz) + abs(y.xyz) + abs(z.xyz));
    box.crosses_near = past_near - near_spread <= 0;
    if (box.outside || box.crosses_near) return box;

    vec3 low = vec3(1e30), high = vec3(-1e30);
    [[unroll]] for (int corner = 0; corner < 8; ++corner) {
        const vec4 point =
            middle + ((corner & 1) != 0 ? x : -x) + ((corner & 2) != 0 ? y : -y) + ((corner & 4) != 0 ? z : -z);
        const vec3 projected = point.xyz * (1 / point.w);
        low = min(low, projected);
        high = max(high, projected);
    }
    box.first = ivec2(ceil(clamp(low.xy - 0.5 - kScreenMargin, vec2(0), size)));
    box.last = ivec2(floor(clamp(high.xy - 0.5 + kScreenMargin, vec2(-1), size - 1)));
    box.outside = any(greaterThan(box.first, box.last));
    box.nearest_depth = high.z * 1.00001 + (high.z - low.z) * 1e-3;  // More than interpolation can add.
    return box;
}

bool is_hidden(ScreenBox box, uvec2 size, ConstUints pyramid) {
    if (box.crosses_near) return false;
    // The level at which the box spans at most four texels each way, or else the top one.
    const ivec2 span = box.last - box.first;
    const int level = clamp(findMSB(max(span.x, span.y) / 3) + 1 - int(kPyramidFirstShift), 0, int(kPyramidLevels) - 1);
    const ivec2 first = box.first >> (level + kPyramidFirstShift), last = box.last >> (level + kPyramidFirstShift);
    const int most_texels = 64;
    if ((last.x - first.x + 1) * (last.y - first.y + 1) > most_texels) return false;

    const uvec2 tiles = (size + kPyramidTileSize - 1u) / kPyramidTileSize;
    const uint row_length = tiles.x * (kPyramidTileSize >> (level + kPyramidFirstShift));
    const uint nearest = encode_depth(box.nearest_depth);
    for (int y = first.y; y <= last.y; ++y) {
        const uint row = pyramid_level_start(tiles, level) + y * row_length;
        for (int x = first.x; x <= last.x; x += 2) {
            if (min(pyramid.at[row + x], pyramid.at[row + min(x + 1, last.x)]) <= nearest) return false;
        }
    }
    return true;
}

// Whether a box is in view and not hidden by this pass's pyramid. Clears `shown_before` if the older one hid it.
bool may_show(Candidate candidate, vec3 center, vec3 extent, inout bool shown_before) {
    const uint occlusion = parameters.occlusion;
    const ScreenBox box = project_box(candidate, candidate.view.to_screen, center, extent);
    if (box.outside) return false;
    if (occlusion >= kOcclusionRevealed && is_hidden(box, candidate.view.size, parameters.pyramid)) return false;
    if (shown_before && (occlusion == kOcclusionOld || occlusion == kOcclusionRevealed)) {
        const ScreenBox old_box = project_box(candidate, candidate.view.to_history, center, extent);
        shown_before = old_box.outside || !is_hidden(old_box, candidate.view.size, parameters.old_pyramid);
    }
    return shown_before || occlusion != kOcclusionOld;
}

// The error, in the mesh's units, that is allowed `offset` mesh units beyond a point of the mesh. Precise, so that the
// meshlets on both sides of a step in detail come to the same answer.
float allowed_error(Candidate candidate, vec3 point, float offset) {
    precise vec3 from_eye =
        transform_point(mat4(mat4x3(candidate.instance.linear[0], candidate.instance.linear[1],
                                    candidate.instance.linear[2], candidate.position - candidate.view.eye)),
                        point)
            .xyz;
    precise float squared = fma(from_eye.x, from_eye.x, fma(from_eye.y, from_eye.y, from_eye.z * from_eye.z));
    const float per_metre = 1 / abs(candidate.instance.scale);
    precise float allowed = fma(max(fma(sqrt(squared), per_metre, offset), 0), candidate.view.detail_per_metre,
                                candidate.view.detail_at_eye * per_metre);
    // Close layers stay apart until the whole thing is small.
    const float most_refinement = 32;
    if (candidate.draw.layer_error > 0) allowed = clamp(candidate.draw.layer_error, allowed / most_refinement, allowed);
    // A coarse triangle is displaced only at its corners.
    return max(allowed - candidate.draw.margin, 0);
}

bool uses_detail_levels(View view) {
    return view.detail_per_metre + view.detail_at_eye > 0;
}

// Meshlets of a posed mesh are not where their spheres say, so all of it takes the detail that its nearest part needs.
float allowed_error_when_posed(Candidate candidate) {
    return allowed_error(candidate, candidate.draw.mesh.center, -candidate.draw.mesh.detail_radius) /
           candidate.draw.poses.stretch;
}

bool is_right_detail(Candidate candidate, GpuMeshlet meshlet) {
    if (is_posed(candidate.draw)) {
        const float allowed = allowed_error_when_posed(candidate);
        return meshlet.error <= allowed && meshlet.coarser_error > allowed;
    }
    return meshlet.error <= allowed_error(candidate, meshlet.sphere.xyz, -meshlet.sphere.w) &&
           meshlet.coarser_error > allowed_error(candidate, meshlet.coarser_sphere.xyz, -meshlet.coarser_sphere.w);
}

// Tested in the mesh's own space, where the cone is true whatever the transform.
bool faces_away(Candidate candidate, GpuMeshlet meshlet) {
    const vec4 cone = unpackSnorm4x8(meshlet.cone);
    const float sine = cone.w + 0.02;  // Rounding can turn a triangle that is seen edge on.
    if (sine >= 1) return false;
    const mat3 to_mesh = inverse(candidate.instance.linear);
    if (is_parallel(candidate.view)) return dot(normalize(to_mesh * candidate.view.forward), cone.xyz) > sine;
    const vec3 from_eye = meshlet.center + to_mesh * (candidate.position - candidate.view.eye);
    return dot(from_eye, cone.xyz) > sine * length(from_eye) + length(meshlet.extent);
}

// Queues a meshlet if this pass is to draw it.
void consider_meshlet(Candidate candidate, uint index, bool shown_before) {
    vec3 center, extent;
    if (is_terrain(candidate.draw)) {
        const Patch square = patch_of(candidate.draw.terrain, candidate.copy, index);
        if (!is_drawn(candidate.draw.terrain, candidate.view, square)) return;
        box_of(candidate.draw.terrain, candidate.view, square, center, extent);
    } else {
        const GpuMeshlet meshlet = candidate.draw.mesh.meshlets.at[index];
        if (uses_detail_levels(candidate.view) && !is_right_detail(candidate, meshlet)) return;
        if (parameters.culling != 0u && !is_posed(candidate.draw) && !is_two_sided(candidate.draw) &&
            candidate.draw.margin == 0 && faces_away(candidate, meshlet))
            return;
        center = meshlet.center;
        extent = meshlet.extent + candidate.draw.margin;
    }
    if (parameters.culling != 0u && !is_posed(candidate.draw) && !may_show(candidate, center, extent, shown_before))
        return;
    if (parameters.occlusion == kOcclusionRevealed && shown_before) return;
    push_meshlet(VisibleMeshlet(candidate.draw_index, candidate.copy, index, candidate.view_index),
                 span_of(candidate.draw, index).triangle_count);
}

#endif
