// The vertices and triangles of a cluster, whether of a rigid mesh, a posed one or a terrain.
#ifndef DEWDROP_RENDER_CLUSTER_GLSL
#define DEWDROP_RENDER_CLUSTER_GLSL

#include "render/geometry/pose.glsl"
#include "render/terrain/patches.glsl"
#ifdef SHADER_MATERIALS
#include "render/shaders/vertex.glsl"
#endif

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

// Posed, then displaced.
vec3 mesh_vertex(Draw draw, Instance instance, Posture posture, uint copy, uint vertex, mat3x4 bend, uint moment) {
    const vec3 position =
        is_posed(draw) ? posed_position(posture, draw.mesh, vertex, bend) : draw.mesh.positions.at[vertex];
#ifdef SHADER_MATERIALS
    if (is_displaced(draw)) return displace(draw, instance, posture, copy, vertex, position, bend, moment).position;
#endif
    return position;
}

// In the space that instance_of() applies to.
vec3 vertex_position(Draw draw, View view, uint copy, uint cluster, uint vertex) {
    if (is_terrain(draw)) return patch_vertex(draw.terrain, view, patch_of(draw.terrain, copy, cluster), vertex);
    Posture posture = posture_of(draw, copy);
    mat3x4 bend = mat3x4(1);
    if (is_posed(draw)) bend = bend_of_vertex(posture, draw.mesh, cluster, vertex);
    return mesh_vertex(draw, draw.instances.at[copy], posture, copy, vertex, bend, kMomentNow);
}

#endif
