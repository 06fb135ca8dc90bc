// Runs a material's vertex function.
#ifndef DEWDROP_RENDER_VERTEX_GLSL
#define DEWDROP_RENDER_VERTEX_GLSL

#include "render/shaders/site.glsl"

bool is_displaced(Draw draw) {
    return (draw.flags & kDrawDisplaced) != 0u;
}

// `position` and the result's are in the mesh's space, and the normal is in the world's.
dewdrop_Vertex displace(Draw draw, Instance instance, Posture posture, uint copy, uint vertex, vec3 position,
                        mat3x4 bend, uint moment) {
    const uint source = draw.mesh.sources.at[vertex];
    const mat3 cofactors = cofactors_of(instance.linear / instance.scale);
    dewdrop_Vertex result = dewdrop_Vertex(world_position(instance, position), vec3(0), vec4(0));
    if (IS_SET(draw.mesh.normals)) {
        vec3 normal = decode_octahedral(unpackSnorm2x16(draw.mesh.normals.at[source]));
        if (is_posed(draw)) normal = posed_normal(posture, draw.mesh, source, normal, mat3(transpose(bend)));
        result.normal = direction_or(cofactors * normal * sign(instance.scale), vec3(0));
    }
    const vec3 start = result.position;
    start_site(draw, instance, posture, copy, moment, uvec3(source));
    run_vertex_function(draw.shader, result);

    // Only the change is taken, which keeps the position's precision far from the origin. Culling counts on its limit.
    precise vec3 offset = result.position - start;
    const float reach = length(offset), volume = determinant(instance.linear / instance.scale) * instance.scale;
    offset *= min(site.binding.max_displacement / reach, 1);
    precise vec3 moved = position + offset * cofactors / volume;
    result.position = reach > 0 && reach < 1e30 && volume != 0 ? moved : position;
    return result;
}

#endif
