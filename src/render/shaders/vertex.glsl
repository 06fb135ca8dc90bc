// Runs a material's vertex function on a vertex of a meshlet.
#ifndef DEWDROP_RENDER_VERTEX_GLSL
#define DEWDROP_RENDER_VERTEX_GLSL

#include "gpu_scene/shaders/vertex_function.glsl"
#include "render/geometry/pose.glsl"

void start_site(Draw draw, Instance instance, Posture posture, uint copy, uint moment, uvec3 vertices) {
    start_site(draw.binding, instance.linear, world_position(instance, vec3(0)), posture, copy, moment, vertices);
}

bool is_displaced(Draw draw) {
    return (draw.flags & kDrawDisplaced) != 0u;
}

// `position` and the result's are in the mesh's space, and the normal is in the world's.
dewdrop_Vertex displace(Draw draw, Instance instance, Posture posture, uint copy, uint vertex, vec3 position,
                        mat3x4 skinning, uint moment) {
    const uint source = draw.mesh.sources.at[vertex];
    vec3 normal = vec3(0);
    if (IS_SET(draw.mesh.normals)) {
        normal = decode_octahedral(unpackSnorm2x16(draw.mesh.normals.at[source]));
        if (is_posed(draw)) normal = posed_normal(posture, draw.mesh, source, normal, mat3(transpose(skinning)));
    }
    start_site(draw, instance, posture, copy, moment, uvec3(source));
    return displace_vertex(draw.shader, instance, position, normal);
}

#endif
