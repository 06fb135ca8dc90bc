// What the centre of one of the camera's pixels sees, for passes that write at the camera's size.
//
// Values are not resampled: the pixel's own ray is met with a triangle from the face's visibility buffer. So depth and
// motion are as exact through any lens as through a pinhole, and ids are never blended.
#ifndef DEWDROP_RENDER_PIXEL_HIT_GLSL
#define DEWDROP_RENDER_PIXEL_HIT_GLSL

#include "render/frame.glsl"
#include "render/resampling/resampling.glsl"

layout(constant_id = 4) const bool kIsResampled = false;

// Gives this invocation's pixel in the camera's picture, and its place in the view, if it has one there.
bool find_place(out uint index, out vec2 place) {
    uvec2 pixel;
    if (!find_pixel(kIsResampled ? parameters.resampling.at[0].size : parameters.view.size, pixel, index)) return false;
    place = pixel + 0.5;
    if (!kIsResampled) return true;
    const CameraRay ray = ray_through_pixel(parameters.resampling.at[0].camera, place);
    place = place_in_face(parameters.view, ray.direction);
    return is_in_face(parameters.resampling, ray);
}

// In the camera's pixels, of a point that is at `now` and was at `before`.
vec2 motion_between(vec3 now, vec3 before) {
    if (!kIsResampled) return project(parameters.view.to_screen, now) - project(parameters.to_previous_screen, before);
    ResamplingAddress resampling = parameters.resampling;
    return resampled_motion(resampling, now - resampling.at[0].camera.position,
                            before - resampling.at[0].camera_before.position);
}

uint64_t word_of_texel(ivec2 texel) {
    const uvec2 size = parameters.view.size;
    return parameters.visibility.at[pixel_index(size, clamp(texel, ivec2(0), ivec2(size) - 1))];
}

// Of the triangles in the four texels around a place, the nearest that covers it; or 0 for the background.
uint64_t word_at(vec2 place) {
    const uint64_t own = word_of_texel(ivec2(place));
    if (!kIsResampled) return own;

    const float kTolerance = 0.01;  // Texels.
    const ivec2 toward = ivec2(step(0.5, fract(place))) * 2 - 1;
    uint64_t best = 0ul;
    float best_distance = 1e38, own_distance = 1e38;
    bool is_covered = false, is_own_small = false;
    [[dont_unroll]] for (int corner = 0; corner < 4; ++corner) {
        const uint64_t word = word_of_texel(ivec2(place) + toward * ivec2(corner & 1, corner >> 1));
        is_covered = is_covered || word == 0ul;
        if (word == 0ul) continue;
        PlacedTriangle triangle = triangle_of_word(word);
        const Barycentrics at = barycentrics_at(triangle, parameters.view, place);
        const vec3 point = position_at(triangle, at.weights);
        const float ahead = distance_ahead_of(parameters.view, point);
        if (corner == 0) {
            own_distance = ahead;
            is_own_small = dot(at.dx, at.dx) + dot(at.dy, at.dy) > 0.25;
        }
        // A cut-out covers only where its texture does, which is known only at the texels.
        if (corner > 0 && (triangle.draw.flags & kDrawMayHaveHoles) != 0u) continue;
        if (distance(project(parameters.view.to_screen, point), place) > kTolerance || ahead >= best_distance) continue;
        best = word;
        best_distance = ahead;
        is_covered = true;
    }
    // Beside a small triangle there are likely others that no texel shows, so what lies well behind it is not taken.
    return !is_covered || (is_own_small && best_distance > 1.05 * own_distance) ? own : best;
}

#endif
