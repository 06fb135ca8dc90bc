// How far the point at a pixel has moved on the screen.
#ifndef DEWDROP_RENDER_MOTION_GLSL
#define DEWDROP_RENDER_MOTION_GLSL

#include "gpu_scene/crowd/crowd.glsl"
#include "render/resampling/pixel_hit.glsl"

vec3 previous_position(PlacedTriangle triangle, vec3 weights) {
    if (is_terrain(triangle.draw)) return position_at(triangle, weights);
    Draw draw = triangle.draw;
    if (IS_SET(draw.previous_poses.rows) || IS_SET(draw.previous_poses.positions)) draw.flags |= kDrawPosed;
    const bool is_character = kSceneHasPoses && IS_SET(draw.crowd);
    const uint64_t to_previous = is_character ? 0ul : parameters.geometry.to_previous_instances;
    Instance instance = Instances(uint64_t(draw.instances) + to_previous).at[triangle.copy];
    Posture posture = Posture(triangle.draw.previous_poses, PoseState(0u, 0));
    if (is_character) {
        GpuCrowd crowd = triangle.draw.crowd.at[0];
        const GpuCharacter character = crowd.characters.at[triangle.copy];
        const Instance earlier = character_instance(crowd, character, crowd.before);
        // One that left the area has come back on the far side, and has not crossed the picture to get there.
        const vec3 area = vec3(crowd.area.x, 0, crowd.area.y);
        const vec3 jump = area * round((instance.position_low - earlier.position_low) / max(area, 1e-20));
        instance.position_low = earlier.position_low + jump;
        // The pose of one that is fading is known only as it is now, in a frame past those of its clip.
        const PoseState now = draw.pose_states.at[triangle.copy];
        const GpuClip clip = crowd.clips.at[character.clip];
        posture.state =
            now.frame < clip.first_frame + clip.frame_count ? character_pose(crowd, character, crowd.before) : now;
    }
    vec3 point = vec3(0);
    for (int corner = 0; corner < 3; ++corner) {
        const uint vertex = triangle.vertices[corner];
        mat3x4 skinning = mat3x4(1);
        if (kSceneHasPoses) skinning = skinning_of_vertex(posture, triangle.draw.mesh, triangle.meshlet, vertex);
        point += weights[corner] * mesh_vertex(draw, instance, posture, triangle.copy, vertex, skinning, kMomentBefore);
    }
    return instance.linear * point + relative_position(instance, parameters.view);
}

// Since the frame before. `place` is in the view's pixels.
vec2 motion_of(PlacedTriangle triangle, vec2 place) {
    const vec3 weights = barycentrics_at(triangle, parameters.view, place).weights;
    const vec3 now = position_at(triangle, weights), before = previous_position(triangle, weights);
    return motion_between(now, before);
}

vec2 background_motion(vec2 place) {
    const vec3 direction = pixel_ray(parameters.view, place).direction;
    if (kIsResampled) return resampled_motion(parameters.resampling, direction, direction);
    const vec4 before = parameters.to_previous_screen * vec4(direction, 0);
    return before.w > 0 ? place - before.xy / before.w : vec2(0);
}

#endif
