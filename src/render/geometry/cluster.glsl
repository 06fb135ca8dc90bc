// The vertices and triangles of a cluster, whether of a rigid mesh, a posed one or a terrain.
#ifndef DEWDROP_RENDER_CLUSTER_GLSL
#define DEWDROP_RENDER_CLUSTER_GLSL

#include "render/geometry/pose.glsl"
#include "render/terrain/patches.glsl"

// See Cluster.
struct ClusterSpan {
    uint first_vertex;
    uint vertex_count;
    uint first_triangle;
    uint triangle_count;
};

ClusterSpan span_of(Draw draw, uint cluster) {
    if (is_terrain(draw)) return ClusterSpan(0u, kPatchVertices, 0u, kPatchTriangles);
    const GpuCluster record = draw.mesh.clusters.at[cluster];
    return ClusterSpan(record.first_vertex, record.counts & 0xffffu, record.first_triangle, record.counts >> 16);
}

// Counting from the cluster's first vertex.
uvec3 triangle_vertices(Draw draw, uint triangle) {
    return is_terrain(draw) ? patch_triangle(triangle) : unpack_triangle(draw.mesh.triangles.at[triangle]);
}

// In the space that instance_of() applies to.
vec3 vertex_position(Draw draw, View view, uint copy, uint cluster, uint vertex) {
    if (is_terrain(draw)) return patch_vertex(draw.terrain, view, patch_of(draw.terrain, copy, cluster), vertex);
    if (!is_posed(draw)) return draw.mesh.positions.at[vertex];
    Posture posture = posture_of(draw, copy);
    return posed_position(posture, draw.mesh, vertex, bend_of_vertex(posture, draw.mesh, cluster, vertex));
}

#endif
