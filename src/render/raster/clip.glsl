// Cutting a triangle at the near plane and the guard band.
#ifndef DEWDROP_RENDER_CLIP_GLSL
#define DEWDROP_RENDER_CLIP_GLSL

#include "render/raster/coverage.glsl"

const int kClipPlanes = 5;

struct Polygon {
    vec4 corners[3 + kClipPlanes];
    int count;
};

float distance_inside(vec4 screen, int plane) {
    const float limit = plane == 0 ? screen.w : screen.w * kGuardBand;
    precise float inside = limit - (plane == 0   ? screen.z
                                    : plane == 1 ? screen.x
                                    : plane == 2 ? -screen.x
                                    : plane == 3 ? screen.y
                                                 : -screen.y);
    return inside;
}

bool needs_clipping(vec4 screen) {
    return !(screen.z <= screen.w && max(abs(screen.x), abs(screen.y)) <= screen.w * kGuardBand);
}

// Always measured from the inner end, so both triangles on an edge get the same point.
vec4 crossing(vec4 inner, vec4 outer, int plane) {
    const float depth_inside = distance_inside(inner, plane);
    precise vec4 point = fma(outer - inner, vec4(depth_inside / (depth_inside - distance_inside(outer, plane))), inner);
    // On a long edge, rounding error can exceed the distance to the near plane.
    if (plane == 0) point.w = point.z;
    return point;
}

Polygon clip_triangle(vec4 first, vec4 second, vec4 third) {
    Polygon polygon;
    polygon.corners[0] = first;
    polygon.corners[1] = second;
    polygon.corners[2] = third;
    polygon.count = 3;
    [[dont_unroll]] for (int plane = 0; plane < kClipPlanes && polygon.count >= 3; ++plane) {
        // In place: writing runs at most one corner ahead of reading, and that corner is already held in `to`.
        const int count = polygon.count;
        vec4 from = polygon.corners[count - 1], to = polygon.corners[0];
        polygon.count = 0;
        [[dont_unroll]] for (int index = 0; index < count; ++index) {
            const vec4 next = polygon.corners[min(index + 1, count - 1)];
            const bool from_inside = distance_inside(from, plane) >= 0, to_inside = distance_inside(to, plane) >= 0;
            if (from_inside != to_inside && polygon.count < 3 + kClipPlanes) {
                polygon.corners[polygon.count++] = crossing(from_inside ? from : to, from_inside ? to : from, plane);
            }
            if (to_inside && polygon.count < 3 + kClipPlanes) polygon.corners[polygon.count++] = to;
            from = to;
            to = next;
        }
    }
    return polygon;
}

#endif
