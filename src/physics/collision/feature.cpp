#include "physics/collision/feature.hpp"

#include <numeric>

namespace dewdrop::physics {

namespace {

/// The cosines of sixteenths of a turn.
constexpr float kCosines[16] = {
    1,  0.92387953f,  0.70710678f,  0.38268343f,  0, -0.38268343f, -0.70710678f, -0.92387953f,
    -1, -0.92387953f, -0.70710678f, -0.38268343f, 0, 0.38268343f,  0.70710678f,  0.92387953f};

vec3 around_ellipse(const vec3& u, const vec3& v, int sixteenths) {
    return u * kCosines[sixteenths] + v * kCosines[(sixteenths + 12) % 16];
}

/// Keeps the part of a polygon or segment where dot(point, outward) <= limit. Returns false, and leaves `kept` alone,
/// if that is all of it.
bool clip_to_plane(const Polygon& polygon, const vec3& outward, float limit, Polygon& kept) {
    if (std::ranges::all_of(polygon, [&](const vec3& point) { return dot(point, outward) <= limit; })) return false;
    kept.clear();
    const bool closed = polygon.size() > 2;
    vec3 from = closed ? polygon.back() : polygon[0];
    float from_height = dot(from, outward) - limit;
    for (const vec3& to : polygon) {
        const float to_height = dot(to, outward) - limit;
        if ((from_height > 0) != (to_height > 0) && !kept.full()) {
            kept.push_back(from + (to - from) * (from_height / (from_height - to_height)));
        }
        if (to_height <= 0 && !kept.full()) kept.push_back(to);
        from = to;
        from_height = to_height;
    }
    return true;
}

}  // namespace

Feature::Feature(const Convex& convex, const vec3& direction) {
    if (convex.kind == ConvexKind::box) {
        take_box_face(convex, direction * convex.place.axes);
    } else if (convex.kind == ConvexKind::hull) {
        take_hull_face(convex, direction * convex.place.axes);
    } else if (convex.kind == ConvexKind::cylinder) {
        take_cylinder_end_or_side(convex, direction * convex.place.axes);
    } else if (convex.kind == ConvexKind::triangle) {
        normal = triangle_normal(convex.corners);
        const bool flipped = dot(normal, direction) < 0;
        for (int corner = 0; corner < 3; ++corner) corners.push_back(convex.corners[flipped ? 2 - corner : corner]);
        if (flipped) normal = -normal;
    } else {
        corners.push_back(convex.place.origin - convex.half_segment());
        corners.push_back(convex.place.origin + convex.half_segment());
    }
    alignment = dot(normal, direction);
}

void Feature::shrink(float share, const vec3& up) {
    const vec3 center = std::accumulate(corners.begin(), corners.end(), vec3(0)) / static_cast<float>(corners.size());
    for (vec3& corner : corners) corner += (center - corner - up * dot(center - corner, up)) * share;
}

void Feature::take_box_face(const Convex& box, const vec3& local) {
    const int axis = largest_axis(abs(local));
    const float side = std::copysign(1.0f, local[axis]);
    normal = box.place.axes[axis] * side;
    const vec3 center = box.place.origin + normal * box.half_size[axis];
    const vec3 u = box.place.axes[(axis + 1) % 3] * (box.half_size[(axis + 1) % 3] * side);
    const vec3 v = box.place.axes[(axis + 2) % 3] * box.half_size[(axis + 2) % 3];
    for (const vec3& corner : {u + v, v - u, -u - v, u - v}) corners.push_back(center + corner);
}

void Feature::take_hull_face(const Convex& convex, const vec3& local) {
    const Hull& hull = *convex.hull;
    const uint16_t best = std::ranges::max(hull.faces_at_corner[hull.farthest_corner(local)], {},
                                           [&](uint16_t face) { return dot(hull.faces[face].normal, local); });
    normal = convex.place.axes * hull.faces[best].normal;
    for (const uint8_t corner : hull.faces[best].corners) corners.push_back(convex.place.apply(hull.corners[corner]));
}

void Feature::take_cylinder_end_or_side(const Convex& cylinder, const vec3& local) {
    constexpr float kLevel = 1e-3f;  // Then the lowest point of the rim is noise, and would stir the contacts.
    const vec3 radial(local.x, 0, local.z);
    const float tilt = length(radial);
    const vec3 outward = cylinder.place.axes * (tilt > kLevel ? radial / tilt : vec3(1, 0, 0)) * cylinder.half_size.x;
    if (tilt > std::abs(local.y)) {
        corners.push_back(cylinder.place.origin + outward - cylinder.half_segment());
        corners.push_back(cylinder.place.origin + outward + cylinder.half_segment());
        return;
    }
    normal = cylinder.place.axes[1] * std::copysign(1.0f, local.y);
    const vec3 center = cylinder.place.origin + normal * cylinder.half_size.y;
    for (int step = 0; step < 16; ++step)
        corners.push_back(center + around_ellipse(outward, cross(normal, outward), step));
}

void find_rim(const Convex& convex, const vec3& direction, float swing, Polygon& rim) {
    constexpr float kMaxTilt = 0.6f;
    const Hull& hull = *convex.hull;
    const vec3 local = direction * convex.place.axes;
    // It is rocked along and across its length, since the same swing tilts it far more one way than the other.
    const mat3& axes = hull.box_place.axes;
    const vec3 cosines = local * axes;
    const vec3 longest = axes[largest_axis(hull.box_half_size * hull.box_half_size * (1.0f - cosines * cosines))];
    const vec3 across = normalize_or(cross(local, longest), perpendicular(local));
    const auto tilt_toward = [&](const vec3& side) {
        return side * std::min(swing / length(side * axes * hull.box_half_size), kMaxTilt);
    };
    const vec3 u = tilt_toward(cross(across, local)), v = tilt_toward(across);

    FixedList<uint32_t, 8> found;
    for (int step = 1; step < 16; step += 2) {
        const uint32_t corner = hull.farthest_corner(local + around_ellipse(u, v, step));
        if (std::ranges::find(found, corner) == found.end()) found.push_back(corner);
    }
    rim.clear();
    for (const uint32_t corner : found) rim.push_back(convex.place.apply(hull.corners[corner]));
}

bool clip_to_outline(Polygon& polygon, const Polygon& outline, const vec3& up, float inset) {
    Polygon spare;
    Polygon* current = &polygon;
    Polygon* next = &spare;
    bool has_cut = false;
    vec3 from = outline.back();
    for (const vec3& to : outline) {
        const vec3 outward = cross(to - from, up);
        if (clip_to_plane(*current, outward, dot(from, outward) - inset * length(outward), *next)) {
            std::swap(current, next);
            has_cut = true;
        }
        from = to;
    }
    if (current == &spare) {
        polygon.clear();
        for (const vec3& corner : spare) polygon.push_back(corner);
    }
    return has_cut;
}

}  // namespace dewdrop::physics
