// Runs a material's vertex function.
#ifndef DEWDROP_GPU_SCENE_VERTEX_FUNCTION_GLSL
#define DEWDROP_GPU_SCENE_VERTEX_FUNCTION_GLSL

#include "gpu_scene/posture.glsl"
#include "gpu_scene/shaders/site.glsl"

vec3 world_position(Instance instance, vec3 point) {
    return instance.position_high + (instance.position_low + instance.linear * point);
}

// Call start_site() first. `position`, `normal` and the result's position are in the mesh's space, and the result's
// normal is in the world's. A mesh without normals has zero.
dewdrop_Vertex displace_vertex(uint shader, Instance instance, vec3 position, vec3 normal) {
    const mat3 cofactors = cofactors_of(instance.linear / instance.scale);
    const vec3 start = world_position(instance, position);
    dewdrop_Vertex result =
        dewdrop_Vertex(start, direction_or(cofactors * normal * sign(instance.scale), vec3(0)), vec4(0));
    run_vertex_function(shader, result);

    // Only the change is taken, which keeps the position's precision far from the origin. Culling counts on its limit.
    precise vec3 offset = result.position - start;
    const float reach = length(offset), volume = determinant(instance.linear / instance.scale) * instance.scale;
    offset *= min(site.binding.max_displacement / reach, 1);
    precise vec3 moved = position + offset * cofactors / volume;
    result.position = reach > 0 && reach < 1e30 && volume != 0 ? moved : position;
    return result;
}

#endif
