// One thread per pixel that the rasteriser left finds its surface with a ray.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "batch/views/first_hits.glsl"

void main() {
    Pixel pixel;
    if (!find_view(pixel) || !pixel.is_in_picture || parameters.images.first_hits.at[pixel.index] != kLeftToRays)
        return;
    const CameraModel camera = this_camera();
    const CameraRay ray = ray_of_sample(camera, pixel.place);
    uint64_t found = kNoSurface;
    // Looking up which way each triangle faces is slow, so it is done only once the ray has met a back face.
    [[dont_unroll]] for (bool culls = false; ray.is_in_image; culls = true) {
        const RayHit hit = cast_segment(segment_along(camera, ray), culls, 0);
        found = hit.triangle == kNoIndex ? kNoSurface : pack_hit(1, hit.instance, hit.triangle);
        if (culls || hit.triangle == kNoIndex || !is_culled(triangle_of(hit), ray.direction)) break;
    }
    parameters.images.first_hits.at[pixel.index] = found;
}
