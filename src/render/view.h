// A camera, a second eye or a shadow map, as shaders see it.
#ifndef DEWDROP_RENDER_VIEW_H
#define DEWDROP_RENDER_VIEW_H

#include "gpu_scene/geometry.h"

SHARED_BEGIN(dewdrop::render)
#ifdef __cplusplus
using namespace dewdrop::gpu_scene;
#endif

// Where in a cascade shadows are looked up, in its pixels and depths. What shades nothing there need not be drawn.
struct Receivers {
    vec4 sides[4];  // Of the camera's view: planes that are positive inside, and never parallel to the light.
    // A finer cascade serves this square, down to this depth.
    vec2 finer_center;
    float finer_half_side;
    float finer_depth;
};

CONST_ARRAY(ReceiversAddress, Receivers, 16);

// Shaders never see a world position: every point is relative to an origin at or near the eye, which keeps floats
// precise however far out the scene lies.
struct View {
    // To (x w, y w, depth w, w), with x and y in pixels from the top left corner. Depth is 1 at the near plane and
    // falls toward 0.
    mat4 to_screen;
    mat4 to_history;  // The same for the view in which the older depth pyramid was made.

    vec3 origin_high;        // The origin in the world is the sum of these two.
    float detail_per_metre;  // The error allowed in a detail level is `detail_at_eye` plus this for each metre away.
    vec3 origin_low;
    float detail_at_eye;
    vec3 eye;
    float near;
    vec3 forward;
    float depth_range;  // Metres from depth 1 to depth 0 in a parallel view; 0 in perspective.

    // Pixel (x, y) looks at corner + x right + y down, taken from the eye: a metre ahead in perspective, and in the
    // eye's plane in a parallel view.
    vec3 corner;
    float reach;  // Nothing farther ahead than this matters.
    vec3 right;
    uint first_texel;  // Where the view's rows start in its target.
    vec3 down;
    float pixel_size;  // The longer of `right` and `down`, which differ by a few percent at most.
    uvec2 size;
    ReceiversAddress receivers;  // With no address, everything in view is drawn.
};

CONST_ARRAY(Views, View, 16);

SHARED_FUNCTION float depth_of_distance(View view, float distance_ahead) {
    return view.depth_range > 0.0f ? 1.0f - (distance_ahead - view.near) / view.depth_range
                                   : view.near / distance_ahead;
}

SHARED_END

#endif
