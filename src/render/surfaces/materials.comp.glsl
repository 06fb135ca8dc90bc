// From the visibility buffer to the G-buffer.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/environment/environment.glsl"
#include "render/occlusion/occlusion.glsl"
#include "render/surfaces/gbuffer.glsl"

layout(constant_id = 2) const uint kPixels = kAllPixels;

void main() {
    uvec2 pixel;
    uint index;
    if (!find_pixel(parameters.view.size, pixel, index)) return;
    const uint64_t word = parameters.visibility.at[index];
    const bool is_plain = word == 0ul || id_of_word(parameters.geometry, word) < parameters.plain_ids;
    if (kPixels != kAllPixels && is_plain != (kPixels == kPlainPixels)) return;
    if (word == 0ul) {
        parameters.gbuffer.distances.at[index] = 0;
        return;
    }
    const Hit hit = hit_at(triangle_of_word(word), pixel);
    const Reflected ambient = ambient_light(shaded_point(hit, direction_to_viewer(pixel)),
                                            min(screen_access(pixel, hit), hit.surface.occlusion));
    parameters.gbuffer.surfaces.at[index] = pack_surface(hit);
    parameters.gbuffer.distances.at[index] = stored_distance(hit.position);
    parameters.gbuffer.global_lights.at[index] =
        encode_logluv(hit.surface.emission + ambient.diffuse * hit.surface.color + ambient.specular);
}
