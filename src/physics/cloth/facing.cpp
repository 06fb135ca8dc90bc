#include "physics/cloth/facing.hpp"

#include <tuple>

#include "physics/collision/separation.hpp"

namespace dewdrop::physics {

namespace {

constexpr float kAtCorner = 0.98f;  ///< A point with this weight on one corner is left to that particle.

/// Then the nearest point of the triangle is a corner.
bool is_over_a_face(const Convex& box, const Triangle& corners) {
    vec3 farthest(0);
    for (const vec3& corner : corners) farthest = glm::max(farthest, abs(box.place.unapply(corner)));
    const glm::bvec3 within = lessThanEqual(farthest, box.half_size);
    return within.x + within.y + within.z >= 2;
}

}  // namespace

std::optional<Facing> ParticlePath::facing_at(const Convex& part, float share) const {
    const std::optional<Separation> gap =
        find_separation(part, Convex::point(start + motion * share), reach + length(motion));
    if (!gap || gap->distance + std::min(dot(motion, gap->normal), 0.0f) * (1 - share) > reach) return std::nullopt;
    return Facing{gap->normal, gap->distance - dot(motion, gap->normal) * share};
}

std::optional<Facing> ParticlePath::facing(const Convex& part) const {
    const std::optional<Facing> first = facing_at(part, 0);
    if (!first) return std::nullopt;
    const float closing = -dot(motion, first->normal);
    const float distance = first->height - reach / 2;
    return distance > 0 && closing > 0 ? facing_at(part, std::min(distance / closing, 1.0f)) : first;
}

FixedList<Facing, 2> ParticlePath::facings(const Surface& surface) const {
    constexpr float kDistinct = 0.9f;
    constexpr float kOnFace = 0.9999f;
    FixedList<Facing, 2> found;
    if (surface.is_plane() && surface.bounds().contains({start * vec3(1, 0, 1), start * vec3(1, 0, 1)})) {
        found.push_back({{0, start.y < 0 ? -1 : 1, 0}, std::abs(start.y)});
        return found;
    }
    Facing nearest;
    FixedList<Facing, 16> faces;
    surface.query(box(), [&](uint32_t index) {
        const Triangle corners = surface.triangle(index);
        std::optional<Facing> each = facing(Convex::triangle(corners));
        const vec3 normal = triangle_normal(corners);
        if (const float height = dot(start - corners[0], normal); surface.is_ground() && height < 0) {
            const vec3 weights = nearest_weights(corners[0] - start, corners[1] - start, corners[2] - start);
            if (min_component(weights) > 0) each = Facing{normal, height};
        }
        if (!each) return;
        if (each->height < nearest.height) nearest = *each;
        if (!faces.full() && std::abs(dot(each->normal, normal)) > kOnFace) faces.push_back(*each);
    });
    if (nearest.height == kHuge) return found;
    found.push_back(nearest);
    Facing second;
    for (const Facing& face : faces) {
        if (std::abs(dot(face.normal, nearest.normal)) < kDistinct && face.height < second.height) second = face;
    }
    if (second.height < kHuge) found.push_back(second);
    return found;
}

FacetProbe::FacetProbe(const Triangle& triangle, uint8_t edges, float metres)
    : corners(triangle), own_edges(edges), reach(metres) {
    for (const vec3& corner : corners) box.include(corner);
    box = box.grown(reach);
}

void FacetProbe::face_edges(const Convex& part) {
    for (int side = 0; side < 3; ++side) {
        if (!(own_edges >> side & 1)) continue;
        const vec3 &from = corners[side], &to = corners[(side + 1) % 3];
        const std::optional<Separation> gap = find_separation(part, Convex::segment(from, to), reach);
        if (!gap || gap->distance > std::min(reach, finds[side].facing.height)) continue;
        const float share = dot(*gap->point - from, to - from) / length_squared(to - from);
        if (!(share < kAtCorner && share > 1 - kAtCorner)) continue;
        finds[side] = {{gap->normal, gap->distance}, vec3(0)};
        finds[side].weights[side] = 1 - share;
        finds[side].weights[(side + 1) % 3] = share;
    }
}

void FacetProbe::offer_nearest(const Facing& facing, const vec3& point) {
    if (facing.height > std::min(reach, finds[3].facing.height)) return;
    const vec3 weights = nearest_weights(corners[0] - point, corners[1] - point, corners[2] - point);
    if (max_component(weights) < kAtCorner) finds[3] = {facing, weights};
}

// Going to and fro between the two comes near enough to their nearest points, in a fraction of the time of GJK.
void FacetProbe::face_small_part(const Convex& part) {
    constexpr int kRounds = 2;
    Find find;
    vec3 on_part = part.place.origin;
    for (int round = 0; round < kRounds; ++round) {
        find.weights = nearest_weights(corners[0] - on_part, corners[1] - on_part, corners[2] - on_part);
        const vec3 point = mat3(corners[0], corners[1], corners[2]) * find.weights;
        const Separation gap = *find_separation(part, Convex::point(point), kHuge);
        find.facing = {gap.normal, gap.distance};
        on_part = point - gap.normal * gap.distance;
    }
    if (find.facing.height < std::min(reach, finds[3].facing.height) && max_component(find.weights) < kAtCorner)
        finds[3] = find;
}

// Held at one point, the triangle could swing round it, so its edges are held too.
void FacetProbe::face_long_part(const Convex& part) {
    if (part.kind == ConvexKind::box && is_over_a_face(part, corners)) return;
    const std::optional<Separation> gap = gjk_separation(part, Convex::triangle(corners), reach);
    if (!gap || gap->distance > reach) return;
    offer_nearest({gap->normal, gap->distance}, *gap->point);
    face_edges(part);
}

void FacetProbe::face_crease(const vec3& from, const vec3& to) {
    face_edges(Convex::segment(from, to));
    for (const vec3& tip : {from, to}) {
        if (!box.contains({tip, tip})) continue;
        const Separation gap = *find_separation(Convex::triangle(corners), Convex::point(tip), reach);
        offer_nearest({-gap.normal, gap.distance}, tip);
    }
}

bool is_crease(const Triangle& corners, const Wings& wings, int side, float spacing) {
    constexpr float kSharp = 0.5f;  // Radians, about.
    if (!wings[side]) return true;
    const vec3 &own = corners[(side + 2) % 3], &wing = *wings[side];
    if (std::tie(own.x, own.y, own.z) > std::tie(wing.x, wing.y, wing.z)) return false;
    const vec3 along = normalize(corners[(side + 1) % 3] - corners[side]);
    const vec3 before = cross(along, corners[side] - own), after = cross(along, wing - corners[side]);
    const float bend = distance(normalize(before), normalize(after));
    return bend > kSharp || bend * spacing > (length(before) + length(after)) / 2;
}

}  // namespace dewdrop::physics
