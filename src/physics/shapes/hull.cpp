#include "physics/shapes/hull.hpp"

#include <utility>

#include <emmintrin.h>

#include "core/fail.hpp"
#include "physics/checks.hpp"

namespace dewdrop::physics {

namespace {

// Shares of the hull's size.
constexpr double kFlatness = 2e-5;      ///< Corners this near to a face belong to it.
constexpr double kSmallestGain = 1e-4;  ///< A point that sticks out less is not worth a corner.
constexpr double kHullRounding = 1e-12;

template <typename Measure>
dvec3 point_with_most(std::span<const vec3> points, Measure measure) {
    return *std::ranges::max_element(points, {}, [&](const vec3& point) { return measure(dvec3(point)); });
}

std::array<dvec3, 4> widest_tetrahedron(std::span<const vec3> points) {
    const dvec3 a = point_with_most(points, [&](const dvec3& point) { return distance(point, dvec3(points[0])); });
    const dvec3 b = point_with_most(points, [&](const dvec3& point) { return distance(point, a); });
    const dvec3 c = point_with_most(points, [&](const dvec3& point) { return length(cross(point - a, b - a)); });
    const dvec3 area = cross(b - a, c - a);
    const dvec3 d = point_with_most(points, [&](const dvec3& point) { return std::abs(dot(point - a, area)); });
    const double thinnest = std::max(kMinLength / 2, distance(a, b) * kSmallestGain);
    if (std::abs(dot(d - a, area)) <= thinnest * length(area)) {
        fail("the convex hull is flat: its points lie in one plane; give it some thickness, or use a box or a mesh");
    }
    return {a, b, c, d};
}

/// Adds the point that sticks out most, again and again, so that stopping early loses least.
void wrap_points(Polytope& polytope, std::span<const vec3> points, double size) {
    struct Outsider {
        dvec3 point;
        double height;  ///< Above the facet below.
        dvec3 normal;
        double offset;
    };
    const auto measure = [&](Outsider& outsider) {
        outsider.height = -kHuge;
        for (const Polytope::Facet& facet : polytope.facets()) {
            const double height = facet.height_of(outsider.point);
            if (height > outsider.height) outsider = {outsider.point, height, facet.normal, facet.offset};
        }
    };
    std::vector<Outsider> outsiders;
    for (const vec3& point : points) measure(outsiders.emplace_back(Outsider{point}));

    while (!polytope.corners().full()) {
        std::erase_if(outsiders, [&](const Outsider& outsider) { return outsider.height < size * kSmallestGain; });
        if (outsiders.empty()) return;
        Outsider& highest = *std::ranges::max_element(outsiders, {}, &Outsider::height);
        const dvec3 added = highest.point;
        highest.height = 0;
        if (!polytope.expand(added, size * kHullRounding)) continue;
        for (Outsider& outsider : outsiders) {
            if (dot(outsider.normal, added) - outsider.offset > size * kHullRounding) measure(outsider);
        }
    }
}

/// The outline of the corners that lie in a plane, by Andrew's monotone chain.
std::vector<uint8_t> face_outline(const std::vector<vec3>& corners, const vec3& normal, float offset, float tolerance) {
    std::vector<uint8_t> in_plane;
    for (size_t index = 0; index < corners.size(); ++index) {
        if (dot(corners[index], normal) >= offset - tolerance) in_plane.push_back(static_cast<uint8_t>(index));
    }
    // A slanted direction, so that the edges of regular shapes do not tie.
    const vec3 side = perpendicular(normal);
    const vec3 across = side + 0.37f * cross(normal, side);
    std::ranges::sort(in_plane, {}, [&](uint8_t index) { return dot(corners[index], across); });

    std::vector<uint8_t> outline;
    for (int half = 0; half < 2 && !in_plane.empty(); ++half) {
        const size_t start = outline.size();
        for (const uint8_t next : in_plane) {
            while (outline.size() >= start + 2) {
                const vec3& from = corners[outline[outline.size() - 2]];
                const vec3 chord = corners[next] - from;
                if (dot(cross(corners[outline.back()] - from, chord), normal) > tolerance * length(chord)) break;
                outline.pop_back();
            }
            outline.push_back(next);
        }
        outline.pop_back();
        std::ranges::reverse(in_plane);
    }
    return outline;
}

/// Drops the corners that ended inside a face or the solid, and lists the faces at the others.
void link_hull_corners(Hull& hull) {
    const std::vector<vec3> all = std::exchange(hull.corners, {});
    std::vector<int> renumbered(all.size(), -1);
    for (size_t face = 0; face < hull.faces.size(); ++face) {
        for (uint8_t& corner : hull.faces[face].corners) {
            if (renumbered[corner] < 0) {
                renumbered[corner] = static_cast<int>(hull.corners.size());
                hull.corners.push_back(all[corner]);
                hull.faces_at_corner.emplace_back();
            }
            corner = static_cast<uint8_t>(renumbered[corner]);
            hull.faces_at_corner[corner].push_back(static_cast<uint16_t>(face));
        }
    }
}

Moments polytope_moments(const Polytope& polytope, const dvec3& about) {
    Moments moments;
    const auto& corners = polytope.corners();
    for (const Polytope::Facet& facet : polytope.facets()) {
        const auto [a, b, c] = facet.corners;
        moments += Moments::of_tetrahedron(corners[a] - about, corners[b] - about, corners[c] - about);
    }
    return moments;
}

template <typename Quad>
__m128 dot_each(const Quad& quad, const vec3& vector) {
    return _mm_load_ps(quad.rows[0].data()) * vector.x + _mm_load_ps(quad.rows[1].data()) * vector.y +
           _mm_load_ps(quad.rows[2].data()) * vector.z;
}

/// The largest of the four, in every lane.
__m128 largest_lane(__m128 values) {
    values = _mm_max_ps(values, _mm_shuffle_ps(values, values, _MM_SHUFFLE(1, 0, 3, 2)));
    return _mm_max_ps(values, _mm_shuffle_ps(values, values, _MM_SHUFFLE(2, 3, 0, 1)));
}

}  // namespace

void Hull::add_faces(const Polytope& polytope, float tolerance) {
    // Large facets first: their planes are the most exact, and they absorb the slivers that share them.
    std::vector<Polytope::Facet> facets(polytope.facets().begin(), polytope.facets().end());
    std::ranges::stable_sort(facets, std::greater(), [&](const Polytope::Facet& facet) {
        const vec3& first = corners[facet.corners[0]];
        return length(cross(corners[facet.corners[1]] - first, corners[facet.corners[2]] - first));
    });
    for (const Polytope::Facet& facet : facets) {
        const auto holds_facet = [&](const Hull::Face& face) {
            return std::ranges::all_of(facet.corners, [&](uint8_t corner) {
                return dot(corners[corner], face.normal) >= face.offset - tolerance;
            });
        };
        if (facet.normal == dvec3(0) || std::ranges::any_of(faces, holds_facet)) continue;
        const vec3 normal(facet.normal);
        const float offset = dot(corners[farthest_corner(normal)], normal);
        std::vector<uint8_t> outline = face_outline(corners, normal, offset, tolerance);
        if (outline.size() >= 3) faces.push_back({normal, offset, std::move(outline)});
    }
}

// The last item fills the lanes that are left over.
void Hull::pack_corners() {
    corner_quads_.resize((corners.size() + 3) / 4);
    for (size_t index = 0; index < 4 * corner_quads_.size(); ++index) {
        const vec3& corner = corners[std::min(index, corners.size() - 1)];
        for (int axis = 0; axis < 3; ++axis) corner_quads_[index / 4].rows[axis][index % 4] = corner[axis];
    }
}

void Hull::pack_faces() {
    face_quads_.resize((faces.size() + 3) / 4);
    for (size_t index = 0; index < 4 * face_quads_.size(); ++index) {
        const Face& face = faces[std::min(index, faces.size() - 1)];
        for (int axis = 0; axis < 3; ++axis) face_quads_[index / 4].rows[axis][index % 4] = face.normal[axis];
        face_quads_[index / 4].rows[3][index % 4] = face.offset;
    }
}

void Hull::fit_box() {
    const mat3 axes = mat3_cast(principal_axes(moments.unit_inertia()).rotation);
    Aabb box;
    for (const vec3& corner : corners) box.include(corner * axes);
    box_place = {axes, axes * box.center()};
    box_half_size = box.half_size();
}

uint32_t Hull::farthest_corner(const vec3& direction) const {
    __m128 most = _mm_set1_ps(-kHuge);
    __m128 farthest = _mm_setzero_ps();
    __m128 indices = _mm_setr_ps(0, 1, 2, 3);
    for (const Quad<3>& quad : corner_quads_) {
        const __m128 heights = dot_each(quad, direction);
        farthest = _mm_max_ps(farthest, _mm_and_ps(_mm_cmpgt_ps(heights, most), indices));
        most = _mm_max_ps(heights, most);
        indices += 4.0f;
    }
    farthest = largest_lane(_mm_and_ps(_mm_cmpeq_ps(most, largest_lane(most)), farthest));
    return std::min<uint32_t>(_mm_cvttss_si32(farthest), corners.size() - 1);
}

float Hull::exit_distance(const vec3& point, const vec3& direction) const {
    constexpr float kEdgeOn = 0.05f;  // Rounding would decide where such a face is met.
    __m128 deepest = _mm_set1_ps(-kHuge);
    for (const Quad<4>& quad : face_quads_) {
        const __m128 cosines = dot_each(quad, direction);
        const __m128 depths = (dot_each(quad, point) - _mm_load_ps(quad.rows[3].data())) / cosines;
        deepest = _mm_max_ps(cosines > kEdgeOn ? depths : _mm_set1_ps(-kHuge), deepest);
    }
    return -_mm_cvtss_f32(largest_lane(deepest));
}

Hull Hull::around(std::span<const vec3> points) {
    for (const vec3& point : points) check_vector("a point of the convex hull", point, kMaxLength, "m");
    if (points.size() < 4) fail("the convex hull is flat: it has {} points and needs at least 4", points.size());
    const std::array<dvec3, 4> tetrahedron = widest_tetrahedron(points);
    const double size = distance(tetrahedron[0], tetrahedron[1]);
    Polytope polytope(tetrahedron);
    wrap_points(polytope, points, size);

    Hull hull;
    hull.center = tetrahedron[0] + polytope_moments(polytope, tetrahedron[0]).center();
    hull.moments = polytope_moments(polytope, hull.center);
    for (const dvec3& corner : polytope.corners()) hull.corners.emplace_back(corner - dvec3(hull.center));
    hull.pack_corners();
    hull.add_faces(polytope, static_cast<float>(size * kFlatness));
    link_hull_corners(hull);
    hull.pack_corners();
    hull.pack_faces();
    hull.fit_box();
    return hull;
}

}  // namespace dewdrop::physics
