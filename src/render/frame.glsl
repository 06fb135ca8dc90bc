// What every pass over FrameData starts with.
#ifndef DEWDROP_RENDER_FRAME_GLSL
#define DEWDROP_RENDER_FRAME_GLSL

#include "render/frame.h"
#include "render/geometry/hit.glsl"

#ifndef OWN_GROUP_SIZE
layout(local_size_x = kScreenGroupWidth, local_size_y = kScreenGroupHeight) in;
#endif

PARAMETERS(FrameData);

// This invocation's pixel, if it has one.
bool find_pixel(uvec2 size, out uvec2 pixel, out uint index) {
    pixel = gl_GlobalInvocationID.xy;
    index = pixel_index(size, pixel);
    return pixel.x < size.x && pixel.y < size.y;
}

PlacedTriangle triangle_of_word(uint64_t word) {
    return place_triangle(parameters.geometry, parameters.view, id_of_word(parameters.geometry, word));
}

vec3 direction_to_viewer(uvec2 pixel) {
    return -normalize(pixel_ray(parameters.view, pixel + 0.5).direction);
}

Hit hit_at(PlacedTriangle triangle, uvec2 pixel) {
    return evaluate_hit(triangle, barycentrics_at(triangle, parameters.view, pixel + 0.5), direction_to_viewer(pixel),
                        parameters.footprint);
}

// Never 0, which stands for the background.
float stored_distance(vec3 position) {
    return max(distance_ahead_of(parameters.view, position), 1e-30);
}

#endif
