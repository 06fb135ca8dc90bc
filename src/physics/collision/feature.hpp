#pragma once

#include "physics/collision/separation.hpp"
#include "physics/fixed_list.hpp"

namespace dewdrop::physics {

using Polygon = FixedList<vec3, 2 * kMaxHullCorners + 2>;

/// The face or segment of a core that lies farthest along a unit direction.
struct Feature {
    Polygon corners;      ///< Anticlockwise about `normal`.
    vec3 normal{0};       ///< 0 for a segment.
    float alignment = 0;  ///< The cosine between `normal` and the direction.

    Feature(const Convex& convex, const vec3& direction);

    /// Draws the corners in, but keeps their heights along `up`.
    void shrink(float share, const vec3& up);

private:
    void take_box_face(const Convex& box, const vec3& local);
    void take_hull_face(const Convex& convex, const vec3& local);
    void take_cylinder_end_or_side(const Convex& cylinder, const vec3& local);
};

/// The corners that a hull would stand on, were it rocked each way until its ends had moved by `swing` metres. They go
/// anticlockwise about `direction`. A side of a scanned object is many small faces, none of which could hold it steady.
void find_rim(const Convex& convex, const vec3& direction, float swing, Polygon& rim);

/// Keeps the part of a polygon or segment that lies over an outline, less `inset` metres, as seen along `up`. Returns
/// whether it cut anything off.
bool clip_to_outline(Polygon& polygon, const Polygon& outline, const vec3& up, float inset);

}  // namespace dewdrop::physics
