#include "physics/collision/patch.hpp"

#include <numeric>

namespace dewdrop::physics {

namespace {

using Polygon = FixedList<vec3, 2 * kMaxHullCorners + 2>;

/// The face or segment of a core that lies farthest along a direction.
struct Feature {
    Polygon corners;      ///< Anticlockwise about `normal`.
    vec3 normal{0};       ///< 0 for a segment.
    float alignment = 0;  ///< The cosine between `normal` and the direction.

    Feature(const Convex& convex, const vec3& direction) {
        if (convex.kind == ConvexKind::box) {
            take_box_face(convex, direction * convex.place.axes);
        } else if (convex.kind == ConvexKind::hull) {
            take_hull_face(convex, direction * convex.place.axes);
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

    void shrink(float share) {
        const vec3 center =
            std::accumulate(corners.begin(), corners.end(), vec3(0)) / static_cast<float>(corners.size());
        for (vec3& corner : corners) corner += (center - corner) * share;
    }

    void take_box_face(const Convex& box, const vec3& local) {
        const int axis = largest_axis(abs(local));
        const float side = std::copysign(1.0f, local[axis]);
        normal = box.place.axes[axis] * side;
        const vec3 center = box.place.origin + normal * box.half_size[axis];
        const vec3 u = box.place.axes[(axis + 1) % 3] * (box.half_size[(axis + 1) % 3] * side);
        const vec3 v = box.place.axes[(axis + 2) % 3] * box.half_size[(axis + 2) % 3];
        for (const vec3& corner : {u + v, v - u, -u - v, u - v}) corners.push_back(center + corner);
    }

    void take_hull_face(const Convex& convex, const vec3& local) {
        const Hull& hull = *convex.hull;
        const uint16_t best = std::ranges::max(hull.faces_at_corner[hull.farthest_corner(local)], {},
                                               [&](uint16_t face) { return dot(hull.faces[face].normal, local); });
        normal = convex.place.axes * hull.faces[best].normal;
        for (const uint8_t corner : hull.faces[best].corners)
            corners.push_back(convex.place.apply(hull.corners[corner]));
    }
};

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

using Candidates = FixedList<PatchPoint, 2 * kMaxHullCorners + 3>;

struct FacePair {
    const Feature& reference;
    Feature& incident;
    vec3 toward_incident;
    bool incident_is_b;
    float incident_radius;
};

void clip_faces(const FacePair& pair, float inset, float max_gap, Candidates& candidates) {
    Polygon spare;
    Polygon* current = &pair.incident.corners;
    Polygon* next = &spare;
    vec3 from = pair.reference.corners.back();
    for (const vec3& to : pair.reference.corners) {
        const vec3 outward = cross(to - from, pair.toward_incident);
        if (clip_to_plane(*current, outward, dot(from, outward) - inset * length(outward), *next)) {
            std::swap(current, next);
        }
        from = to;
    }
    const vec3 slope = pair.reference.normal / pair.reference.alignment;
    for (const vec3& point : *current) {
        const float height = dot(point - from, slope);
        const float gap = height - pair.incident_radius;
        if (gap > max_gap) continue;
        candidates.push_back(
            {point - pair.toward_incident * (pair.incident_is_b ? pair.incident_radius : height), gap});
    }
}

/// Capsules that lie side by side touch at both ends of the stretch that they share.
void clip_capsules(const Convex& a, const Convex& b, const vec3& normal, float max_gap, Candidates& candidates) {
    constexpr float kSideBySide = 0.998f;
    const vec3& axis = a.place.axes[1];
    const float cosine = dot(axis, b.place.axes[1]);
    if (std::abs(cosine) < kSideBySide) return;
    const float middle = dot(b.place.origin - a.place.origin, axis);
    const float low = std::max(-a.half_size.y, middle - b.half_size.y * std::abs(cosine));
    const float high = std::min(a.half_size.y, middle + b.half_size.y * std::abs(cosine));
    if (low >= high) return;
    for (const float along : {low, high}) {
        const vec3 on_b = b.place.origin + b.place.axes[1] * ((along - middle) / cosine);
        const float gap = distance(on_b, a.place.origin + axis * along) - a.radius - b.radius;
        if (gap <= max_gap) candidates.push_back({on_b - normal * b.radius, gap});
    }
}

/// Returns whether the normal is that of a face.
bool add_feature_points(const Convex& a, const Convex& b, const Separation& separation, const ClipOptions& options,
                        Candidates& candidates) {
    constexpr float kEdgeOn = 0.2f;
    constexpr float kSameAlignment = 1e-4f;
    if (a.kind == ConvexKind::sphere || b.kind == ConvexKind::sphere) return false;
    if (a.is_round() && b.is_round()) {
        clip_capsules(a, b, separation.normal, options.max_gap, candidates);
        return false;
    }
    Feature of_a(a, separation.normal);
    Feature of_b(b, -separation.normal);
    const FacePair pair = of_a.alignment + kSameAlignment >= of_b.alignment
                              ? FacePair{of_a, of_b, separation.normal, true, b.radius}
                              : FacePair{of_b, of_a, -separation.normal, false, a.radius};
    if (pair.reference.alignment < kEdgeOn) return false;

    // The triangles of a surface must leave no cracks between them, so there the other face shrinks instead.
    const bool on_triangle = a.kind == ConvexKind::triangle && pair.incident_is_b;
    if (on_triangle && options.inset > 0 && !b.is_round()) of_b.shrink(kGrazingShare);
    clip_faces(pair, on_triangle ? 0 : options.inset, options.max_gap, candidates);
    return pair.reference.alignment > 1 - kSameAlignment;
}

}  // namespace

void choose_points(Patch& patch, std::span<const PatchPoint> candidates, float softness) {
    patch.points.clear();
    if (candidates.empty()) return;
    // A slight slope breaks ties in depth the same way at every step.
    constexpr vec3 kTieBreak(0.7e-4f, 0.5e-4f, 0.3e-4f);
    const PatchPoint first = std::ranges::min(
        candidates, {}, [&](const PatchPoint& point) { return point.gap + dot(point.position, kTieBreak); });
    patch.points.push_back(first);

    const auto add_best = [&](float least, auto measure) {
        const PatchPoint* best = nullptr;
        float best_score = 0;
        for (const PatchPoint& point : candidates) {
            const float size = measure(point.position);
            const float score = size / (softness + std::max(point.gap - first.gap, 0.0f));
            if (size <= least || score <= best_score) continue;
            best = &point;
            best_score = score;
        }
        if (best) patch.points.push_back(*best);
        return best != nullptr;
    };
    const auto area = [&](const vec3& from, const vec3& to, const vec3& point) {
        return dot(cross(to - from, point - from), patch.normal);
    };
    const float nearest = softness / 8;
    const vec3 a = first.position;
    if (!add_best(nearest, [&](const vec3& point) { return length(cross(point - a, patch.normal)); })) return;
    const vec3 b = patch.points[1].position;
    const float least_area = nearest * distance(a, b);
    if (!add_best(least_area, [&](const vec3& point) { return std::abs(area(a, b, point)); })) return;
    const vec3 c = patch.points[2].position;
    const float outside = area(a, b, c) > 0 ? -1.0f : 1.0f;
    add_best(least_area, [&](const vec3& point) {
        return max_component(outside * vec3(area(a, b, point), area(b, c, point), area(c, a, point)));
    });
}

Patch clip_patch(const Convex& a, const Convex& b, const Separation& separation, const ClipOptions& options) {
    Candidates candidates;
    const bool on_face = add_feature_points(a, b, separation, options, candidates);
    const bool is_deep = separation.distance < -2 * options.inset;
    if (separation.point) {
        const bool grazes = on_face && candidates.empty() && !is_deep && a.kind != ConvexKind::triangle;
        const auto is_as_deep = [&](const PatchPoint& point) {
            return point.gap <= separation.distance + options.inset;
        };
        if (!grazes && std::ranges::none_of(candidates, is_as_deep)) {
            candidates.push_back({*separation.point, separation.distance});
        }
    } else if (candidates.empty() && is_deep) {
        add_feature_points(a, b, separation, {options.max_gap, options.softness, -options.inset}, candidates);
    }
    Patch patch{separation.normal, vec3(0), {}};
    choose_points(patch, candidates, options.softness);
    return patch;
}

}  // namespace dewdrop::physics
