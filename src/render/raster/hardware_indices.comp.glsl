// One subgroup per visible meshlet: adds its triangles to an index buffer for the hardware rasteriser.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/raster/queues.glsl"

layout(local_size_x_id = 4) in;  // kMeshletsPerGroup subgroups.

void list_triangles(uint group) {
    uint entry;
    if (!find_meshlet(group, entry)) return;
    const VisibleMeshlet visible = parameters.meshlets.at[entry];
    Draw draw = parameters.geometry.draws.at[visible.draw];
    const MeshletSpan meshlet = span_of(draw, visible.meshlet);
    const uint count = meshlet.triangle_count;
    const uint list = is_two_sided(draw) ? 1u : 0u;

    uint64_t reserved = 0ul;
    if (subgroupElect()) reserved = atomicAdd(COUNTERS.hardware_triangles[list], uint64_t(count));
    if (subgroupAny(reserved + count > parameters.hardware_capacity[list])) return;
    const uint first = subgroupBroadcastFirst(uint(reserved));
    if (subgroupElect()) {
        parameters.hardware_starts.at[entry] = first;
        atomicMax(COUNTERS.draws[list].index_count, 3u * (first + count));
        if (first == 0u) COUNTERS.draws[list].instance_count = 1u;
    }

    const bool mirrored = !is_terrain(draw) && draw.instances.at[visible.copy].scale < 0;
    Uints indices = parameters.hardware_indices[list];
    for (uint triangle = gl_SubgroupInvocationID; triangle < count; triangle += kSubgroupSize) {
        const uvec3 vertices = entry * kMeshletVertices + triangle_vertices(draw, meshlet.first_triangle + triangle);
        const uint start = 3u * (first + triangle);
        indices.at[start] = vertices.x;
        indices.at[start + 1u] = mirrored ? vertices.z : vertices.y;
        indices.at[start + 2u] = mirrored ? vertices.y : vertices.z;
    }
}

void main() {
    FOR_EACH_GROUP(group, min(COUNTERS.meshlets, parameters.meshlet_capacity), kMeshletsPerGroup) list_triangles(group);
}
