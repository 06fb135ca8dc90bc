// How far the point at a pixel has moved on the screen.
#ifndef DEWDROP_RENDER_MOTION_GLSL
#define DEWDROP_RENDER_MOTION_GLSL

#include "render/frame.glsl"
#include "render/geometry/crowd.glsl"

vec3 previous_position(PlacedTriangle triangle, vec3 weights) {
    if (is_terrain(triangle.draw)) return position_at(triangle, weights);
    Draw draw = triangle.draw;
    if (IS_SET(draw.previous_poses.rows) || IS_SET(draw.previous_poses.positions)) draw.flags |= kDrawPosed;
    Instance instance = triangle.draw.previous_instances.at[triangle.copy];
    Posture posture = Posture(triangle.draw.previous_poses, PoseState(0u, 0));
    if (kSceneHasPoses && IS_SET(triangle.draw.crowd)) {
        GpuCrowd crowd = triangle.draw.crowd.at[0];
        const GpuCharacter character = crowd.characters.at[triangle.copy];
        const Instance earlier = character_instance(crowd, character, crowd.before);
        // One that left the area has come back on the far side, and has not crossed the picture to get there.
        const vec3 area = vec3(crowd.area.x, 0, crowd.area.y);
        const vec3 jump = area * round((instance.position_low - earlier.position_low) / max(area, 1e-20));
        instance.position_low = earlier.position_low + jump;
        posture.state = character_pose(crowd, character, crowd.before);
    }
    vec3 point = vec3(0);
    for (int corner = 0; corner < 3; ++corner) {
        const uint vertex = triangle.vertices[corner];
        mat3x4 bend = mat3x4(1);
        if (kSceneHasPoses) bend = bend_of_vertex(posture, triangle.draw.mesh, triangle.cluster, vertex);
        point += weights[corner] * mesh_vertex(draw, instance, posture, triangle.copy, vertex, bend, kMomentBefore);
    }
    return instance.linear * point + relative_position(instance, parameters.view);
}

// In pixels, since the frame before.
vec2 motion_of(PlacedTriangle triangle, uvec2 pixel) {
    const vec3 weights = barycentrics_at(triangle, parameters.view, pixel + 0.5).weights;
    return project(parameters.view.to_screen, position_at(triangle, weights)) -
           project(parameters.to_previous_screen, previous_position(triangle, weights));
}

vec2 background_motion(uvec2 pixel) {
    const vec4 before = parameters.to_previous_screen * vec4(pixel_ray(parameters.view, pixel + 0.5).direction, 0);
    return before.w > 0 ? pixel + 0.5 - before.xy / before.w : vec2(0);
}

#endif
