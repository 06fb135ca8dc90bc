// Reads one sample of a camera's picture from one of its faces.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/post/picture.glsl"
#include "render/resampling/resampling.glsl"

layout(local_size_x = kScreenGroupWidth, local_size_y = kScreenGroupHeight) in;
PARAMETERS(ResampleParameters);

const float kMostTapsAcross = 4;

// A frame's samples are jittered, so taking the nearest texel of each is a box filter, as sharp as a pinhole's picture.
// Blending over just the gap between two jitters keeps that box centred. With one sample, this is a bilinear filter.
vec4 read_face(vec2 place) {
    const vec2 first = floor(place - 0.5);
    const vec2 share = clamp((place - first - 1) * parameters.sample_count + 0.5, 0, 1);
    return sample_picture(parameters.source, first + 0.5 + share);
}

void main() {
    ResamplingAddress resampling = parameters.resampling;
    const uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, resampling.at[0].size))) return;
    const uint index = pixel_index(resampling.at[0].size, pixel);
    const CameraModel camera = resampling.at[0].camera;
    const CameraRay ray = ray_through_pixel(camera, pixel + 0.5);
    if (!ray.is_in_image) parameters.result.at[index] = vec4(0, 0, 0, resampling.at[0].blank_alpha);
    if (!is_in_face(resampling, ray)) return;

    // Where the pixel covers more than one texel, taps widen the box to fit it.
    const vec2 place = place_in_face(parameters.view, ray.direction);
    mat2 spread;
    vec2 taps;
    [[dont_unroll]] for (int axis = 0; axis < 2; ++axis) {
        const vec3 at_edge = ray_through_pixel(camera, pixel + 0.5 + mat2(0.5)[axis]).direction;
        const vec2 side = 2 * (place_in_face(parameters.view, at_edge) - place);
        const float texels = max(length(side), 1);
        taps[axis] = min(ceil(texels - 0.25), kMostTapsAcross);
        spread[axis] = side * ((1 - 1 / min(texels, kMostTapsAcross)) / max(taps[axis] - 1, 1));
    }
    vec4 sum = vec4(0);
    for (float y = 0; y < taps.y; ++y) {
        for (float x = 0; x < taps.x; ++x) sum += read_face(place + spread * (vec2(x, y) - (taps - 1) / 2));
    }
    parameters.result.at[index] = sum / (taps.x * taps.y);
}
