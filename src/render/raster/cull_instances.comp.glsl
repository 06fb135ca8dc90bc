// One thread per instance, and one view or a few: culls it, and finds the meshlets that could be at the right level of
// detail.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/raster/cull.glsl"

layout(local_size_x = kCullGroupSize) in;

// With this few meshlets, testing them here is quicker than queueing them.
const uint kMostMeshletsTestedHere = 3;

uint draw_of_instance(uint instance) {
    Geometry geometry = parameters.geometry;
    uint draw = 0;
    for (uint step = 1u << findMSB(geometry.draw_count); step > 0u; step >>= 1) {
        const uint later = min(draw + step, geometry.draw_count - 1u);
        if (geometry.draws.at[later].first_instance <= instance) draw = later;
    }
    return draw;
}

// How many levels from the finest have an error of at most `error` in the given sense. Errors rise with the level.
uint count_levels(GpuMesh mesh, float error, bool by_coarser_error) {
    uint count = 0;
    for (uint step = 1u << findMSB(mesh.level_count); step > 0u; step >>= 1) {
        const uint more = min(count + step, mesh.level_count);
        const GpuLevel level = mesh.levels.at[more - 1u];
        if ((by_coarser_error ? level.greatest_coarser_error : level.least_error) <= error) count = more;
    }
    return count;
}

// The first meshlet and the one past the last.
uvec2 candidate_meshlets(Candidate candidate) {
    if (is_terrain(candidate.draw)) return uvec2(0, kBlockPatches);
    GpuMesh mesh = candidate.draw.mesh;
    uint finest = 0, coarsest = 0;
    if (uses_detail_levels(candidate.view)) {
        const float margin = 1.001;
        const vec2 allowed = is_posed(candidate.draw)
                                 ? vec2(allowed_error_when_posed(candidate))
                                 : vec2(allowed_error(candidate, mesh.center, -mesh.detail_radius * margin),
                                        allowed_error(candidate, mesh.center, mesh.detail_radius));
        // Once the error is this share of a covered part, more of it would poke out than is really seen.
        const float most_covered_error = 0.1;
        if (candidate.draw.is_covered != 0u && allowed.x > most_covered_error * length(mesh.extent)) return uvec2(0);
        finest = count_levels(mesh, allowed.x / margin, true);
        coarsest = count_levels(mesh, allowed.y * margin, false) - 1u;
    }
    return uvec2(mesh.levels.at[min(finest, coarsest)].first_meshlet,
                 mesh.levels.at[coarsest].first_meshlet + mesh.levels.at[coarsest].meshlet_count);
}

void cull(Candidate candidate) {
    if (candidate.instance.scale == 0) return;

    vec3 center = candidate.draw.mesh.center, extent = candidate.draw.mesh.extent;
    if (is_terrain(candidate.draw)) {
        const Patch first = patch_of(candidate.draw.terrain, candidate.copy, 0u),
                    block = ancestor_of(first, kBlockShift);
        if (is_fine_enough(candidate.draw.terrain, candidate.view, block, first.level + 1u)) return;
        box_of(candidate.draw.terrain, candidate.view, block, center, extent);
    }

    bool shown_before = true;
    if (parameters.culling != 0u && !may_show(candidate, center, extent, shown_before)) return;

    // A posed mesh is culled only as a whole, so the first phase has drawn all of it.
    if (is_posed(candidate.draw) && parameters.occlusion == kOcclusionRevealed && shown_before) return;

    const uvec2 meshlets = candidate_meshlets(candidate);
    if (meshlets.y - meshlets.x > kMostMeshletsTestedHere) {
        push_range(MeshletRange(candidate.draw_index, candidate.copy, meshlets.x,
                                candidate.view_index | (shown_before ? kViewFlag : 0u)),
                   meshlets.y - meshlets.x);
    } else {
        for (uint meshlet = meshlets.x; meshlet < meshlets.y; ++meshlet)
            consider_meshlet(candidate, meshlet, shown_before);
    }
}

void main() {
    const uint number = LINEAR_GROUP * kCullGroupSize + gl_LocalInvocationIndex;
    if (number >= parameters.instance_count) return;
    const uint instance = parameters.first_instance + number;
    const uint draw = draw_of_instance(instance);
    const uint copy = instance - parameters.geometry.draws.at[draw].first_instance;
    for (uint view = gl_WorkGroupID.z; view < parameters.view_count; view += gl_NumWorkGroups.z)
        cull(load_candidate(draw, copy, view));
}
