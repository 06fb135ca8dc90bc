// A point or line on the screen: all that lies within a radius of a segment.
#ifndef DEWDROP_RENDER_STROKE_GLSL
#define DEWDROP_RENDER_STROKE_GLSL

#include "render/points/primitive.glsl"

// Pixels. It settles which row a line takes that runs exactly between two.
const vec2 kTieBreak = vec2(0.002, 0.003);

struct Stroke {
    vec2 start;
    vec2 span;  // From there to the end.
    // These are pairs, for the start and the end.
    vec2 radii;
    vec2 depths;
    vec2 ws;
    vec2 shares;  // Of the way along the whole primitive. Out of order if none of it is in view.
};

// Narrows `shares` to where a height is not negative, which is linear between its values at the primitive's ends.
void keep_above(inout vec2 shares, vec2 heights) {
    if (heights.x < 0) {
        shares.x = max(shares.x, heights.y < 0 ? 2 : heights.x / (heights.x - heights.y));
    } else if (heights.y < 0) {
        shares.y = min(shares.y, heights.x / (heights.x - heights.y));
    }
}

Stroke stroke_of(Primitive primitive, mat2x3 ends) {
    View view = parameters.view;
    const float in_pixels = SOURCE_OF(primitive).radius_in_pixels;
    const float in_metres = SOURCE_OF(primitive).radius_in_metres / view.pixel_size;  // Pixels times w.
    // Each of x, y, depth and w, at both ends.
    mat4x2 clip = transpose(mat2x4(transform_point(view.to_screen, ends[0]), transform_point(view.to_screen, ends[1])));
    vec2 ahead = vec2(distance_ahead_of(view, ends[0]), distance_ahead_of(view, ends[1]));

    Stroke stroke;
    stroke.shares = vec2(0, 1);
    const vec2 margin = (in_pixels + 1) * clip[3] + in_metres;
    keep_above(stroke.shares, ahead - view.near);
    keep_above(stroke.shares, view.reach - ahead);
    [[unroll]] for (int axis = 0; axis < 2; ++axis) {
        keep_above(stroke.shares, margin + clip[axis]);
        keep_above(stroke.shares, margin + float(view.size[axis]) * clip[3] - clip[axis]);
    }
    if (is_line(primitive)) {
        const mat2 shorten = mat2(1 - stroke.shares, stroke.shares);
        clip = shorten * clip;
        ahead = max(shorten * ahead, view.near);
    }

    stroke.ws = is_parallel(view) ? vec2(1) : ahead;
    const vec2 xs = clip[0] / stroke.ws, ys = clip[1] / stroke.ws;
    stroke.start = vec2(xs.x, ys.x) + kTieBreak;
    stroke.span = is_line(primitive) ? vec2(xs.y - xs.x, ys.y - ys.x) : vec2(0);
    stroke.radii = max(in_metres / stroke.ws, in_pixels);
    // It hides things as a ball or a tube would, and a little more, so that one that lies on a surface is seen whole.
    const vec2 front = max(ahead - (stroke.radii + 0.5) * stroke.ws * view.pixel_size, max(ahead / 2, view.near));
    stroke.depths = vec2(depth_of_distance(view, front.x), depth_of_distance(view, front.y));
    return stroke;
}

bool is_in_view(Stroke stroke) {
    return stroke.shares.x <= stroke.shares.y;
}

// How far along the stroke, from 0 to 1, the nearest place to a pixel is.
float nearest_on(Stroke stroke, uvec2 pixel) {
    if (!kSceneHasLines) return 0;
    const float length_squared = dot(stroke.span, stroke.span);
    // Of a line that is seen end on, the nearer end shows.
    if (length_squared < 1e-6) return float(stroke.depths.y > stroke.depths.x);
    return clamp(dot(pixel + 0.5 - stroke.start, stroke.span) / length_squared, 0, 1);
}

// The same place as a share of the whole primitive, corrected for perspective.
float share_at(Stroke stroke, float along) {
    return mix(stroke.shares.x, stroke.shares.y, along * stroke.ws.x / mix(stroke.ws.y, stroke.ws.x, along));
}

#endif
