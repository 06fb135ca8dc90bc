// A rasteriser draws only through pinholes. Any other lens is drawn as one or more of those, its faces, from which its
// own pixels are then read.
#ifndef DEWDROP_RENDER_RESAMPLING_H
#define DEWDROP_RENDER_RESAMPLING_H

#include "render/post/picture.h"
#include "shading/camera_model.h"

SHARED_BEGIN(dewdrop::render)
#ifdef __cplusplus
using shading::CameraModel;
#endif

// Faces are those of a cube about the camera: ahead, behind, right, left, down and up. A pinhole has only the first.
const uint kFaceCount = 6;

// How one face is read.
struct Resampling {
    CameraModel camera;  // Both are relative to the view's origin.
    CameraModel camera_before;
    uvec2 size;  // Of the camera's picture.
    uint face;
    uint faces;            // A bit for each that is drawn.
    float occlusion_rows;  // What counts as the picture's height for ambient occlusion, in the face's pixels.
    float blank_alpha;     // Outside the image circle.
};

CONST_ARRAY(ResamplingAddress, Resampling, 8);

struct ResampleParameters {
    View view;
    ResamplingAddress resampling;
    Picture source;
    Vec4s result;
    float sample_count;  // Of the frame, each with a jitter of its own.
};

// Which of `faces` a direction is read from. It is in the camera's axes.
SHARED_FUNCTION uint face_toward(vec3 direction, uint faces) {
    const float shares[kFaceCount] = {direction.z, -direction.z, direction.x, -direction.x, direction.y, -direction.y};
    uint best = 0U;
    float best_share = -2.0f;
    for (uint face = 0U; face < kFaceCount; ++face) {
        if ((faces >> face & 1U) == 0U || shares[face] <= best_share) continue;
        best = face;
        best_share = shares[face];
    }
    return best;
}

SHARED_END

#endif
