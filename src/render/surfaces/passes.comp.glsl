// Writes the images of Pass.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/occlusion/occlusion.glsl"
#include "render/surfaces/motion.glsl"
#include "render/surfaces/write_passes.glsl"

void main() {
    uint index;
    vec2 place;
    if (!find_place(index, place)) return;
    const uint64_t word = word_at(place);
    if (word == 0ul) return;
    const vec3 to_viewer = -normalize(pixel_ray(parameters.view, place).direction);
    PlacedTriangle triangle = triangle_of_word(word);
    const Hit hit =
        evaluate_hit(triangle, barycentrics_at(triangle, parameters.view, place), to_viewer, parameters.footprint);
    write_labels(hit, index, (triangle.draw.flags & kMaterialUnlit) != 0u, object_id_of(triangle.draw, triangle.copy),
                 motion_of(triangle, place));
    if (kNeedsLight) write_light(hit, uvec2(place), index, screen_access(uvec2(place), hit));
}
