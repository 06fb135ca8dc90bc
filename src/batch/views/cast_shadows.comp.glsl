// One thread per pixel finds which lights reach its surface.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "batch/views/first_hits.glsl"
#include "batch/views/lights.glsl"

void main() {
    Pixel pixel;
    if (!find_view(pixel) || !pixel.is_in_picture) return;
    const uint64_t hit = parameters.images.first_hits.at[pixel.index];
    if (hit == kNoSurface) return;
    uint lit = 0u;
    [[dont_unroll]] for (uint index = 0u, count = light_count(); index < count; ++index) {
        if (light_of(index).casts_shadows == 0u) {
            lit |= 1u << index;
            continue;
        }
        // Finding these again for each light is quicker than holding them while its ray is traced.
        const CameraRay ray = ray_of_sample(this_camera(), pixel.place);
        BodyTriangle triangle = unpack_hit(parameters.images.first_hits.at[pixel.index], ray);
        const SurfaceFrame frame = surface_frame_of(triangle, corner_normals(triangle), ray.direction);
        const LightSample light_sample = sample_light(light_of(index), frame.position);
        const bool is_behind =
            max(dot(light_sample.to_light, frame.face_normal), dot(light_sample.to_light, frame.smooth_normal)) < 0;
        if (light_sample.strength > 0 && (!is_behind || triangle.own.may_be_backlit != 0u))
            lit |= uint(arriving_share(light_sample, frame, stratified_pair(pixel.place))) << index;
    }
    parameters.images.lit.at[pixel.index] = lit;
}
