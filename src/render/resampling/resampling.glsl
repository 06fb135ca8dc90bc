// From a pixel of a resampled camera to a place in the face that is being drawn.
#ifndef DEWDROP_RENDER_RESAMPLING_GLSL
#define DEWDROP_RENDER_RESAMPLING_GLSL

#include "render/resampling/resampling.h"

// In the face's pixels.
vec2 place_in_face(View view, vec3 direction) {
    const vec4 screen = view.to_screen * vec4(direction, 0);
    return clamp(screen.xy / max(screen.w, 1e-6), vec2(0), vec2(view.size) - 0.01);
}

bool is_in_face(ResamplingAddress resampling, CameraRay ray) {
    return ray.is_in_image &&
           face_toward(ray.direction * resampling.at[0].camera.axes, resampling.at[0].faces) == resampling.at[0].face;
}

// Pixels that a point has moved in the camera's picture, given where it lies from the camera now and before.
vec2 resampled_motion(ResamplingAddress resampling, vec3 offset, vec3 offset_before) {
    vec2 motion = pixel_of_offset(resampling.at[0].camera, offset).place -
                  pixel_of_offset(resampling.at[0].camera_before, offset_before).place;
    // What crosses a panorama's edge has gone the short way around.
    const float width = resampling.at[0].size.x;
    if (resampling.at[0].camera.type == kPanoramaCamera) motion.x -= width * round(motion.x / width);
    return clamp(motion, -1e9, 1e9);
}

#endif
