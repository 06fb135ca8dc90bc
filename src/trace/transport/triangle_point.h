#ifndef DEWDROP_TRACE_TRANSPORT_TRIANGLE_POINT_H
#define DEWDROP_TRACE_TRANSPORT_TRIANGLE_POINT_H

#include "trace/transport/scene_view.h"

SHARED_BEGIN(dewdrop::trace)

// How far rounding can move a point on a triangle, in shares of its coordinates.
const float kErrorAcrossPlane = 1.0f / 2097152.0f;
const float kErrorAlongPlane = kErrorAcrossPlane / 16.0f;

/// A point on a triangle, in the world.
struct TrianglePoint {
    vec3 position;
    float clearance;  ///< A ray that starts this far off the plane is beyond all rounding of the position.
    vec3 front;       ///< The unit normal of the front face.
    float area;
};

/// `reach` is what each coordinate's rounding error is in proportion to.
SHARED_FUNCTION TrianglePoint point_on_triangle(vec3 corner, vec3 first_edge, vec3 second_edge, vec3 reach,
                                                IN(Intersection) hit, uint placement_flags) {
    // The product is scaled before it is squared, which would overflow or vanish at extreme sizes.
    vec3 across = cross(first_edge, second_edge);
    float scale = max(largest(abs(across)), 1e-37f);
    across *= 1.0f / scale;
    float scaled_length = max(length(across), 1.0f);

    TrianglePoint point;
    point.position = corner + (first_edge * hit.u + second_edge * hit.v);
    point.front = across * (((placement_flags & kMirrored) != 0U ? -1.0f : 1.0f) / scaled_length);
    point.area = 0.5f * scale * scaled_length;
    point.clearance = kErrorAcrossPlane * dot(abs(point.front), reach) + kErrorAlongPlane * largest(reach);
    return point;
}

SHARED_END

#endif
