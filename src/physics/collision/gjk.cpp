// GJK and EPA work on the set of all differences b - a between points of the two cores. The cores overlap if it holds
// the origin. Doubles cost no more than floats here, and keep the normal exact where shapes barely touch.

#include "physics/collision/separation.hpp"
#include "physics/shapes/polytope.hpp"

namespace dewdrop::physics {

namespace {

constexpr int kMaxGjkRounds = 48;
// Shares of the size of the coordinates.
constexpr double kConverged = 3e-7;
constexpr double kTouching = 1e-7;

struct Difference {
    dvec3 point;
    vec3 on_b;
};

Difference farthest_difference(const Convex& a, const Convex& b, const dvec3& direction) {
    const vec3 on_b = b.support(vec3(direction));
    return {dvec3(on_b) - dvec3(a.support(vec3(-direction))), on_b};
}

struct Simplex {
    FixedList<Difference, 4> corners;
    dvec3 nearest{0};  ///< To the origin.
    dvec3 nearest_on_b{0};

    /// Keeps the corners of one triangle, or of one segment named with a repeat, that have some weight.
    void keep(const std::array<uint32_t, 3>& indices, const dvec3& weights) {
        const std::array<Difference, 3> old{corners[indices[0]], corners[indices[1]], corners[indices[2]]};
        corners.clear();
        nearest = nearest_on_b = dvec3(0);
        for (int index = 0; index < 3; ++index) {
            if (weights[index] <= 0) continue;
            corners.push_back(old[index]);
            nearest += old[index].point * weights[index];
            nearest_on_b += dvec3(old[index].on_b) * weights[index];
        }
    }

    /// Shrinks to the part that is nearest to the origin. Returns false if the simplex holds the origin.
    bool reduce() {
        if (corners.size() == 2) {
            const dvec3 along = corners[1].point - corners[0].point;
            const double share = std::clamp(-dot(corners[0].point, along) / length_squared(along), 0.0, 1.0);
            keep({0, 1, 1}, {1 - share, share, 0});
        } else if (corners.size() == 3) {
            keep({0, 1, 2}, nearest_weights(corners[0].point, corners[1].point, corners[2].point));
        } else {
            return reduce_tetrahedron();
        }
        return true;
    }

    // The newest corner was found beyond the old triangle, so only the three faces that hold it can be nearest.
    bool reduce_tetrahedron() {
        double least = kHuge;
        uint32_t best = 0;
        dvec3 best_weights(0);
        const dvec3& apex = corners[3].point;
        for (uint32_t side = 0; side < 3; ++side) {
            const dvec3& first = corners[side].point;
            const dvec3& second = corners[(side + 1) % 3].point;
            const dvec3 normal = cross(first - apex, second - apex);
            if (dot(normal, apex) * dot(normal, corners[(side + 2) % 3].point - apex) < 0) continue;
            const dvec3 weights = nearest_weights(first, second, apex);
            const double squared = length_squared(first * weights.x + second * weights.y + apex * weights.z);
            if (squared >= least) continue;
            least = squared;
            best = side;
            best_weights = weights;
        }
        if (least == kHuge) return false;
        keep({best, (best + 1) % 3, 3}, best_weights);
        return true;
    }
};

/// A unit direction that leads out of the point, line or plane that the corners span.
dvec3 direction_out_of(const FixedList<Difference, 4>& corners, int attempt) {
    if (corners.size() == 1) return glm::dmat3(1)[attempt];
    const dvec3 along = normalize(corners[1].point - corners[0].point);
    if (corners.size() == 3) return normalize(cross(along, corners[2].point - corners[0].point));
    const dvec3 side(perpendicular(vec3(along)));
    return attempt == 0 ? side : cross(along, side);
}

/// Grows a simplex that touches the origin into a tetrahedron. If the set is flat, returns the normal of its plane.
std::optional<dvec3> complete_tetrahedron(const Convex& a, const Convex& b, Simplex& simplex, double scale) {
    for (int attempt = 0; !simplex.corners.full();) {
        const dvec3 direction = direction_out_of(simplex.corners, attempt);
        const auto rise = [&](const Difference& corner) {
            return std::abs(dot(corner.point - simplex.corners[0].point, direction));
        };
        const Difference corner =
            std::ranges::max(farthest_difference(a, b, direction), farthest_difference(a, b, -direction), {}, rise);
        if (rise(corner) > kConverged * scale) {
            simplex.corners.push_back(corner);
            attempt = 0;
        } else if (++attempt + simplex.corners.size() > 3) {
            return direction;
        }
    }
    return std::nullopt;
}

Separation epa_separation(const Convex& a, const Convex& b, Simplex& simplex, double scale) {
    const float radii = a.radius + b.radius;
    if (const std::optional<dvec3> flat = complete_tetrahedron(a, b, simplex, scale)) {
        return {*flat, -radii, vec3(simplex.nearest_on_b) - vec3(*flat) * b.radius};
    }
    const auto& start = simplex.corners;
    Polytope polytope({start[0].point, start[1].point, start[2].point, start[3].point});
    FixedList<vec3, kMaxHullCorners> on_b;
    for (const Difference& corner : start) on_b.push_back(corner.on_b);

    Polytope::Facet nearest;
    double depth = 0;
    for (;;) {
        nearest = *std::ranges::min_element(polytope.facets(), {}, &Polytope::Facet::offset);
        const Difference corner = farthest_difference(a, b, nearest.normal);
        depth = dot(corner.point, nearest.normal);
        if (depth - nearest.offset <= kConverged * scale || !polytope.expand(corner.point, 1e-12 * scale)) break;
        on_b.push_back(corner.on_b);
    }

    // Several facets may share the nearest plane; the witness comes from the one that the origin projects into.
    double least = kHuge;
    vec3 witness = on_b[0];
    for (const Polytope::Facet& facet : polytope.facets()) {
        if (facet.offset > nearest.offset + 4 * kConverged * scale) continue;
        const auto [i, j, k] = facet.corners;
        const glm::dmat3 corners(polytope.corners()[i], polytope.corners()[j], polytope.corners()[k]);
        const dvec3 weights = nearest_weights(corners[0], corners[1], corners[2]);
        const double miss = length_squared(corners * weights - nearest.normal * nearest.offset);
        if (miss >= least) continue;
        least = miss;
        witness = mat3(on_b[i], on_b[j], on_b[k]) * vec3(weights);
    }
    const vec3 normal(-nearest.normal);
    return {normal, static_cast<float>(-depth) - radii, witness - normal * b.radius};
}

}  // namespace

std::optional<Separation> gjk_separation(const Convex& a, const Convex& b, float limit) {
    const float radii = a.radius + b.radius;
    Simplex simplex;
    simplex.corners.push_back(farthest_difference(a, b, normalize_or(a.place.origin - b.place.origin, {0, 1, 0})));
    simplex.keep({0, 0, 0}, {1, 0, 0});
    double scale = length(simplex.nearest) + length(simplex.nearest_on_b);
    double distance = length(simplex.nearest);

    for (int round = 0; round < kMaxGjkRounds; ++round) {
        if (distance <= kTouching * scale) return epa_separation(a, b, simplex, scale);
        const dvec3 direction = simplex.nearest / distance;
        const Difference corner = farthest_difference(a, b, -direction);
        const double at_least = dot(corner.point, direction);
        if (at_least - radii > limit) return std::nullopt;
        scale = std::max(scale, length(corner.point));
        if (distance - at_least <= kConverged * scale) break;

        const Simplex before = simplex;
        simplex.corners.push_back(corner);
        if (!simplex.reduce()) return epa_separation(a, b, simplex, scale);
        const double nearer = length(simplex.nearest);
        if (nearer >= distance) {
            simplex = before;
            break;
        }
        distance = nearer;
    }
    if (distance <= kTouching * scale) return epa_separation(a, b, simplex, scale);
    const vec3 normal(simplex.nearest / distance);
    return Separation{normal, static_cast<float>(distance) - radii, vec3(simplex.nearest_on_b) - normal * b.radius};
}

}  // namespace dewdrop::physics
