#include "physics/query/shape_queries.hpp"

#include "physics/collision/separation.hpp"

namespace dewdrop::physics {

namespace {

/// Calls `visit(convex)` for at least each part or triangle of a shape that meets a box of its own frame.
template <typename Visit>
void for_each_piece(const ShapeData& shape, const Isometry& place, const Aabb& box, const Visit& visit) {
    for (size_t index = 0; index < shape.parts.size(); ++index) {
        if (box.overlaps(Aabb::around(shape.parts[index].place.origin, vec3(shape.part_radii[index]))))
            visit(shape.parts[index].moved(place));
    }
    if (!shape.surface) return;
    shape.surface->query(box, [&](uint32_t index) {
        const Triangle corners = shape.surface->triangle(index);
        visit(Convex::triangle({place.apply(corners[0]), place.apply(corners[1]), place.apply(corners[2])}));
    });
}

/// SAT gives no point, and too little for a gap.
std::optional<Touch> exact_touch(const Convex& a, const Convex& b, float limit) {
    const float reach = std::max(limit, 0.0f);
    const std::optional<Separation> gap =
        b.kind == ConvexKind::box ? gjk_separation(a, b, reach) : find_separation(a, b, reach);
    if (!gap || gap->distance > limit) return std::nullopt;
    return Touch{gap->distance, *gap->point - gap->normal * gap->distance, gap->normal};
}

/// From the surface of the ground, straight above a point inside it.
std::optional<Touch> touch_of_buried(const ShapeData& a, const Isometry& a_place, const Convex& part) {
    const vec3 center = a_place.unapply(part.place.origin);
    if (!a.surface || !a.surface->buries(center)) return std::nullopt;
    RayProbe ray{center, {0, 1, 0}, a.bounds.max.y - center.y + 1};
    if (!a.surface->cast(ray)) return std::nullopt;
    const vec3 point = part.place.origin + a_place.axes[1] * ray.reach;
    const vec3 normal = a_place.axes * -ray.normal;
    return Touch{-part.extent(-normal) - dot(point, normal), point, normal};
}

// Conservative advancement: no part of b can touch before it has crossed the gap along the normal.
std::optional<Touch> sweep_convex(const Convex& a, Convex b, const SweepPath& path, float tolerance) {
    constexpr int kMaxAdvances = 32;
    constexpr float kGlancing = 1e-4f;
    const vec3 start = b.place.origin;
    float travelled = 0;
    for (int advance = 0;; ++advance) {
        const std::optional<Touch> touch = exact_touch(a, b, path.length - travelled + path.clearance + tolerance);
        if (!touch) return std::nullopt;
        const float closing = -dot(path.direction, touch->normal);
        const float gap = touch->distance - path.clearance;
        if (closing <= (gap <= tolerance ? kGlancing : 0)) return std::nullopt;
        if (gap <= tolerance || advance == kMaxAdvances) return Touch{travelled, touch->point, touch->normal};
        // It stops a little short, since a normal is best found across a gap.
        travelled += (gap - tolerance / 2) / closing;
        if (travelled > path.length) return std::nullopt;
        b.place.origin = start + path.direction * travelled;
    }
}

}  // namespace

std::optional<Touch> deepest_touch(const ShapeData& a, const Isometry& a_place, const ShapeData& b,
                                   const Isometry& b_place, float limit) {
    std::optional<Touch> deepest;
    const auto offer = [&](const std::optional<Touch>& touch) {
        if (touch && touch->distance <= limit) limit = (deepest = touch)->distance;
    };
    for (const Convex& local : b.parts) {
        const Convex part = local.moved(b_place);
        offer(touch_of_buried(a, a_place, part));
        const Aabb box = part.moved(a_place.inverse()).bounds().grown(std::max(limit, 0.0f));
        for_each_piece(a, a_place, box, [&](const Convex& piece) { offer(exact_touch(piece, part, limit)); });
    }
    return deepest;
}

std::optional<Touch> first_touch_along(const ShapeData& a, const Isometry& a_place, const ShapeData& b,
                                       const Isometry& b_place, const SweepPath& path) {
    constexpr float kPrecision = 2e-5f;  // As a share of b's size.
    constexpr float kRounding = 3e-7f;   // As a share of the way.
    constexpr float kMaxStretches = 4096;
    std::optional<Touch> first;
    SweepPath rest = path;
    const vec3 direction = path.direction * a_place.axes;
    for (const Convex& local : b.parts) {
        const Convex part = local.moved(b_place);
        const Aabb box = part.moved(a_place.inverse()).bounds().grown(path.clearance + kPrecision * b.outer_radius);
        const glm::vec2 span = ray_span({box.center(), direction, rest.length},
                                        {a.bounds.min - box.half_size(), a.bounds.max + box.half_size()});
        if (span.x > span.y) continue;
        // One box around a long slanted path would hold most of a mesh, so it is followed a stretch at a time.
        const float stretches =
            a.surface ? std::clamp(std::ceil((span.y - span.x) / (4 * b.outer_radius)), 1.0f, kMaxStretches) : 1;
        const float stride = (span.y - span.x) / stretches;
        for (int stretch = 0; stretch < static_cast<int>(stretches); ++stretch) {
            const float from = span.x + stride * static_cast<float>(stretch);
            if (from > rest.length) break;
            const Aabb reach = Aabb{box.min + direction * from, box.max + direction * from}.swept(direction * stride);
            for_each_piece(a, a_place, reach, [&](const Convex& piece) {
                const float tolerance = kPrecision * b.outer_radius + kRounding * (from + stride);
                const std::optional<Touch> touch = sweep_convex(piece, part, rest, tolerance);
                // Of the triangles that are met at once, the one that faces the motion best is the one that stops it.
                if (!touch || (first && touch->distance > first->distance - tolerance &&
                               dot(touch->normal - first->normal, path.direction) >= 0))
                    return;
                first = touch;
                rest.length = std::min(touch->distance + tolerance, path.length);
            });
        }
    }
    return first;
}

}  // namespace dewdrop::physics
