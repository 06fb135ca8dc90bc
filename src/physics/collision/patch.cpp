#include "physics/collision/patch.hpp"

#include "physics/collision/feature.hpp"

namespace dewdrop::physics {

namespace {

constexpr float kEdgeOn = 0.2f;  ///< A face whose alignment is below this cannot be clipped against.

using Candidates = FixedList<PatchPoint, 3 * kMaxHullCorners>;

bool is_uneven(const Convex& convex) {
    return convex.kind == ConvexKind::hull || convex.kind == ConvexKind::cylinder;
}

struct FacePair {
    const Feature& reference;
    Feature& incident;
    vec3 toward_incident;
    bool incident_is_b;
    float incident_radius;
};

void clip_faces(const FacePair& pair, float inset, float max_gap, Candidates& candidates) {
    clip_to_outline(pair.incident.corners, pair.reference.corners, pair.toward_incident, inset);
    const vec3 from = pair.reference.corners.back();
    const vec3 slope = pair.reference.normal / pair.reference.alignment;
    for (const vec3& point : pair.incident.corners) {
        const float height = dot(point - from, slope);
        const float gap = height - pair.incident_radius;
        if (gap > max_gap) continue;
        candidates.push_back(
            {point - pair.toward_incident * (pair.incident_is_b ? pair.incident_radius : height), gap});
    }
}

/// Capsules and cylinders that lie side by side touch at both ends of the stretch that they share.
void clip_tubes(const Convex& a, const Convex& b, const vec3& normal, float max_gap, Candidates& candidates) {
    constexpr float kSideBySide = 0.998f;
    const vec3& axis = a.place.axes[1];
    const float cosine = dot(axis, b.place.axes[1]);
    if (std::abs(cosine) < kSideBySide) return;
    const float middle = dot(b.place.origin - a.place.origin, axis);
    const float low = std::max(-a.half_size.y, middle - b.half_size.y * std::abs(cosine));
    const float high = std::min(a.half_size.y, middle + b.half_size.y * std::abs(cosine));
    if (low >= high) return;
    const float a_radius = a.radius + a.half_size.x, b_radius = b.radius + b.half_size.x;
    for (const float along : {low, high}) {
        const vec3 on_b = b.place.origin + b.place.axes[1] * ((along - middle) / cosine);
        const float gap = distance(on_b, a.place.origin + axis * along) - a_radius - b_radius;
        if (gap <= max_gap) candidates.push_back({on_b - normal * b_radius, gap});
    }
}

/// The side of a shape that faces the other: a hull's rim, or else its feature.
struct Facade {
    const Convex& convex;
    vec3 direction;
    Feature feature;

    Facade(const Convex& shape, const vec3& toward, float swing)
        : convex(shape), direction(toward), feature(shape, toward) {
        if (convex.hull) find_rim(convex, direction, swing, feature.corners);
    }

    /// How well the other can be clipped against it; 0 if not at all.
    int fitness() const {
        if (feature.corners.size() < 3) return 0;
        return convex.hull ? 1 : feature.alignment < kEdgeOn ? 0 : 2;
    }

    /// From a point within its outline, along `direction`, to the surface.
    float distance_from(const vec3& point) const {
        if (convex.hull) return convex.hull->exit_distance(convex.place.unapply(point), direction * convex.place.axes);
        return dot(feature.corners[0] - point, feature.normal) / feature.alignment;
    }
};

/// Points beyond the faces that meet, which touch as soon as a hull rocks.
void add_rim_points(const Convex& a, const Convex& b, const Separation& separation, const ClipOptions& options,
                    Candidates& candidates) {
    const float swing = options.max_gap - std::min(separation.distance, 0.0f);
    Facade of_a(a, separation.normal, swing), of_b(b, -separation.normal, swing);
    const bool on_a = of_a.fitness() >= of_b.fitness();
    const Facade& reference = on_a ? of_a : of_b;
    Facade& incident = on_a ? of_b : of_a;
    if (reference.fitness() == 0) return;

    const bool on_triangle = reference.convex.kind == ConvexKind::triangle;
    if (on_triangle && options.inset > 0) incident.feature.shrink(kGrazingShare, separation.normal);
    const float inset = on_triangle ? 0 : options.inset;
    const bool was_cut =
        clip_to_outline(incident.feature.corners, reference.feature.corners, reference.direction, inset);
    for (const vec3& point : incident.feature.corners) {
        // A cut leaves points on chords, which pass under a hull's surface.
        const float rise = was_cut && incident.convex.hull ? incident.distance_from(point) : incident.convex.radius;
        const float height = -reference.distance_from(point);
        const float gap = std::max(height - rise, separation.distance);
        if (gap <= options.max_gap && std::abs(height) < kHuge && rise < kHuge && !candidates.full())
            candidates.push_back({point + incident.direction * (on_a ? rise : height), gap});
    }
}

/// Returns whether the normal is that of a face.
bool add_feature_points(const Convex& a, const Convex& b, const Separation& separation, const ClipOptions& options,
                        Candidates& candidates) {
    constexpr float kSameAlignment = 1e-4f;
    if (a.kind == ConvexKind::sphere || b.kind == ConvexKind::sphere) return false;
    Feature of_a(a, separation.normal);
    Feature of_b(b, -separation.normal);
    if (of_a.corners.size() == 2 && of_b.corners.size() == 2) {
        clip_tubes(a, b, separation.normal, options.max_gap, candidates);
        return false;
    }
    const FacePair pair = of_a.alignment + kSameAlignment >= of_b.alignment
                              ? FacePair{of_a, of_b, separation.normal, true, b.radius}
                              : FacePair{of_b, of_a, -separation.normal, false, a.radius};
    if (pair.reference.alignment < kEdgeOn) return false;

    // The triangles of a surface must leave no cracks between them, so there the other face shrinks instead.
    const bool on_triangle = a.kind == ConvexKind::triangle && pair.incident_is_b;
    if (on_triangle && options.inset > 0 && !b.is_round()) of_b.shrink(kGrazingShare, separation.normal);
    clip_faces(pair, on_triangle ? 0 : options.inset, options.max_gap, candidates);
    return pair.reference.alignment > 1 - kSameAlignment;
}

/// Makes an anticlockwise outline convex.
void drop_dents(FixedList<vec3, kPatchPoints>& outline, const vec3& normal) {
    for (uint32_t index = 0; index < outline.size() && outline.size() > 3; ++index) {
        const vec3& before = outline[(index + outline.size() - 1) % outline.size()];
        if (dot(cross(outline[index] - before, outline[(index + 1) % outline.size()] - before), normal) > 0) continue;
        std::rotate(outline.begin() + index, outline.begin() + index + 1, outline.end());
        outline.pop_back();
        return drop_dents(outline, normal);
    }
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

    // From here on, the points chosen are kept as an anticlockwise outline, which each new one must widen.
    FixedList<vec3, kPatchPoints> outline;
    const bool is_anticlockwise = area(a, b, c) > 0;
    for (const vec3& corner : {a, is_anticlockwise ? b : c, is_anticlockwise ? c : b}) outline.push_back(corner);
    const auto widest_gain = [&](const vec3& point) {
        std::pair<float, uint32_t> most(0, 0);
        for (uint32_t to = 0, from = outline.size() - 1; to < outline.size(); from = to++) {
            if (const float gain = area(outline[to], outline[from], point); gain > most.first) most = {gain, to};
        }
        return most;
    };
    constexpr float kWorthAnother = 0.1f;  // As a share of the first triangle.
    for (float least = least_area; add_best(least, [&](const vec3& point) { return widest_gain(point).first; });) {
        if (!patch.is_uneven || patch.points.full()) return;
        const uint32_t place = widest_gain(patch.points.back().position).second;
        outline.push_back(patch.points.back().position);
        std::rotate(outline.begin() + place, outline.end() - 1, outline.end());
        drop_dents(outline, patch.normal);
        least = std::max(least_area, kWorthAnother * std::abs(area(a, b, c)));
    }
}

Patch clip_patch(const Convex& a, const Convex& b, const Separation& separation, const ClipOptions& options) {
    Candidates candidates;
    const bool on_face = add_feature_points(a, b, separation, options, candidates);
    if ((a.hull || b.hull) && a.kind != ConvexKind::sphere && b.kind != ConvexKind::sphere)
        add_rim_points(a, b, separation, options, candidates);
    const bool is_deep = separation.distance < -2 * options.inset;
    if (separation.point) {
        const bool grazes = on_face && candidates.empty() && !is_deep && a.kind != ConvexKind::triangle;
        const auto is_as_deep = [&](const PatchPoint& point) {
            return point.gap <= separation.distance + options.inset / (a.hull || b.hull ? 16 : 1);
        };
        if (!grazes && !candidates.full() && std::ranges::none_of(candidates, is_as_deep)) {
            candidates.push_back({*separation.point, separation.distance});
        }
    } else if (candidates.empty() && is_deep) {
        add_feature_points(a, b, separation, {options.max_gap, options.softness, -options.inset}, candidates);
    }
    Patch patch{separation.normal, vec3(0), is_uneven(a) || is_uneven(b), {}};
    choose_points(patch, candidates, options.softness);
    return patch;
}

Patch half_space_patch(const Convex& b, const Separation& separation, const ClipOptions& options) {
    const vec3& normal = separation.normal;
    Candidates candidates;
    candidates.push_back({*separation.point, separation.distance});
    const auto add_corners = [&](const Polygon& corners) {
        for (const vec3& corner : corners) {
            const vec3 point = corner - normal * b.radius;
            const float gap = separation.distance + dot(point - *separation.point, normal);
            if (gap <= options.max_gap) candidates.push_back({point, gap});
        }
    };
    if (b.kind != ConvexKind::sphere) {
        Feature feature(b, -normal);
        add_corners(feature.corners);
        if (b.hull) {
            find_rim(b, -normal, options.max_gap - std::min(separation.distance, 0.0f), feature.corners);
            add_corners(feature.corners);
        }
    }
    Patch patch{normal, vec3(0), is_uneven(b), {}};
    choose_points(patch, candidates, options.softness);
    return patch;
}

}  // namespace dewdrop::physics
