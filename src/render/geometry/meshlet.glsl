// The vertices and triangles of a meshlet, whether of a rigid mesh, a posed one or a terrain.
#ifndef DEWDROP_RENDER_MESHLET_GLSL
#define DEWDROP_RENDER_MESHLET_GLSL

#include "render/geometry/pose.glsl"
#include "render/terrain/patches.glsl"
#ifdef SHADER_MATERIALS
#include "render/shaders/vertex.glsl"
#endif

// See Meshlet.
struct MeshletSpan {
    uint first_vertex;
    uint vertex_count;
    uint first_triangle;
    uint triangle_count;
};

MeshletSpan span_of(Draw draw, uint meshlet) {
    if (is_terrain(draw)) return MeshletSpan(0u, kPatchVertices, 0u, kPatchTriangles);
    const GpuMeshlet record = draw.mesh.meshlets.at[meshlet];
    return MeshletSpan(record.first_vertex, record.counts & 0xffffu, record.first_triangle, record.counts >> 16);
}

// Counting from the meshlet's first vertex.
uvec3 triangle_vertices(Draw draw, uint triangle) {
    return is_terrain(draw) ? patch_triangle(triangle) : unpack_triangle(draw.mesh.triangles.at[triangle]);
}

// Posed, then displaced.
vec3 mesh_vertex(Draw draw, Instance instance, Posture posture, uint copy, uint vertex, mat3x4 skinning, uint moment) {
    const vec3 position =
        is_posed(draw) ? posed_position(posture, draw.mesh, vertex, skinning) : draw.mesh.positions.at[vertex];
#ifdef SHADER_MATERIALS
    if (is_displaced(draw)) return displace(draw, instance, posture, copy, vertex, position, skinning, moment).position;
#endif
    return position;
}

// In the space that instance_of() applies to.
vec3 vertex_position(Draw draw, View view, uint copy, uint meshlet, uint vertex) {
    if (is_terrain(draw)) return patch_vertex(draw.terrain, view, patch_of(draw.terrain, copy, meshlet), vertex);
    Posture posture = posture_of(draw, copy);
    mat3x4 skinning = mat3x4(1);
    if (is_posed(draw)) skinning = skinning_of_vertex(posture, draw.mesh, meshlet, vertex);
    return mesh_vertex(draw, draw.instances.at[copy], posture, copy, vertex, skinning, kMomentNow);
}

#endif
