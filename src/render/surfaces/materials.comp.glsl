// From the visibility buffer to the G-buffer.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/occlusion/occlusion.glsl"
#include "render/surfaces/store_surface.glsl"

layout(constant_id = 2) const uint kPixels = kAllPixels;

void main() {
    uvec2 pixel;
    uint index;
    if (!find_pixel(parameters.view.size, pixel, index)) return;
    const uint64_t word = parameters.visibility.at[index];
    const bool is_builtin = word == 0ul || id_of_word(parameters.geometry, word) < parameters.builtin_ids;
    if (kPixels != kAllPixels && is_builtin != (kPixels == kBuiltinPixels)) return;
    if (word == 0ul) {
        parameters.gbuffer.distances.at[index] = 0;
        return;
    }
    const Hit hit = hit_at(triangle_of_word(word), pixel);
    store_surface(hit, pixel, index, screen_access(pixel, hit));
}
