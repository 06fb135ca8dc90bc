#include "io/import/polygons.hpp"

#include <algorithm>
#include <numeric>

#include "core/color.hpp"
#include "core/fail.hpp"
#include "io/import/row_numbers.hpp"
#include "scene/unit_vector.hpp"

namespace dewdrop {
namespace {

constexpr size_t kMaxConcaveCorners = 4096;
constexpr float kCreaseCosine = 0.766f;  // 40 degrees.

/// Clips ears off a polygon, as seen along its normal.
class EarClipper {
public:
    EarClipper(std::span<const FaceCorner> polygon, const std::vector<glm::vec3>& positions)
        : polygon_(polygon), positions_(positions) {
        for (size_t i = 2; i < polygon.size(); ++i) normal_ += glm::cross(at(i - 1) - at(0), at(i) - at(0));
    }

    bool is_convex() const {
        const size_t count = polygon_.size();
        for (size_t i = 0; i < count; ++i) {
            if (turn(i, (i + 1) % count, (i + 2) % count) < 0) return false;
        }
        return true;
    }

    void cut(std::vector<FaceCorner>& triangles) const {
        if (polygon_.size() > kMaxConcaveCorners) {
            fail("a concave face has over {} corners; export it as triangles", kMaxConcaveCorners);
        }
        std::vector<size_t> left(polygon_.size());
        std::iota(left.begin(), left.end(), 0);
        // An outline that crosses itself may have no ear, so the search is rationed.
        size_t tries_left = 16 * left.size();
        for (size_t place = 0, misses = 0; left.size() > 2; place %= left.size()) {
            const size_t tip = (place + 1) % left.size();
            const size_t a = left[place], b = left[tip], c = left[(place + 2) % left.size()];
            if (tries_left > 0 && misses < left.size() && !is_ear(a, b, c, left)) {
                --tries_left, ++misses, ++place;
                continue;
            }
            triangles.insert(triangles.end(), {polygon_[a], polygon_[b], polygon_[c]});
            left.erase(left.begin() + static_cast<ptrdiff_t>(tip));
            place = tip + 2 * left.size() - 2;  // Back one, since a clip tends to make an ear of its neighbour.
            misses = 0;
        }
    }

private:
    glm::dvec3 at(size_t corner) const { return positions_[polygon_[corner].position]; }
    double turn(size_t a, size_t b, size_t c) const {
        return glm::dot(glm::cross(at(b) - at(a), at(c) - at(a)), normal_);
    }

    bool is_ear(size_t a, size_t b, size_t c, const std::vector<size_t>& others) const {
        // The corners of a cut that leads to a hole come twice.
        const auto is_inside = [&](size_t other) {
            return turn(a, b, other) >= 0 && turn(b, c, other) >= 0 && turn(c, a, other) >= 0 && at(other) != at(a) &&
                   at(other) != at(b) && at(other) != at(c);
        };
        return turn(a, b, c) > 0 && std::ranges::none_of(others, is_inside);
    }

    std::span<const FaceCorner> polygon_;
    const std::vector<glm::vec3>& positions_;
    glm::dvec3 normal_{0};
};

template <typename T>
std::vector<T> pooled_attribute(const std::vector<FaceCorner>& vertices, uint32_t FaceCorner::*index,
                                const std::vector<T>& pool, const T& fallback) {
    std::vector<T> values;
    if (std::ranges::all_of(vertices, [&](const FaceCorner& vertex) { return vertex.*index >= pool.size(); }))
        return values;
    values.reserve(vertices.size());
    for (const FaceCorner& vertex : vertices)
        values.push_back(vertex.*index < pool.size() ? pool[vertex.*index] : fallback);
    return values;
}

}  // namespace

void FaceList::add(std::span<const FaceCorner> polygon, const VertexPools& pools, uint32_t smoothing_group) {
    if (polygon.size() == 3) {
        corners_.insert(corners_.end(), polygon.begin(), polygon.end());
    } else if (const EarClipper clipper(polygon, pools.positions); clipper.is_convex()) {
        for (size_t i = 2; i < polygon.size(); ++i)
            corners_.insert(corners_.end(), {polygon[0], polygon[i - 1], polygon[i]});
    } else {
        clipper.cut(corners_);
    }
    groups_.resize(corners_.size() / 3, smoothing_group);
}

void FaceList::add_missing_normals(VertexPools& pools) {
    constexpr int kMaxSharesSearched = 32;
    /// A normal that faces around one position share, in a list for that position.
    struct Share {
        glm::vec3 first_face;
        uint32_t group;
        uint32_t previous;
    };
    const RowNumbers places(corners_.size(), [&](size_t i) { return bytes_at(corners_[i].position); });
    std::vector<uint32_t> latest(places.firsts.size(), FaceCorner::kNone);
    std::vector<Share> shares;
    const size_t first_normal = pools.normals.size();

    const auto share_for = [&](uint32_t& newest, const glm::vec3& face, uint32_t group) {
        uint32_t index = group == kFlatGroup ? FaceCorner::kNone : newest;
        for (int tried = 0; index != FaceCorner::kNone && tried < kMaxSharesSearched; ++tried) {
            const Share& share = shares[index];
            if (share.group == group &&
                (group != kSmoothUnlessCreased || glm::dot(face, share.first_face) > kCreaseCosine))
                return index;
            index = share.previous;
        }
        shares.push_back({face, group, newest});
        pools.normals.emplace_back(0);
        return newest = shares.size() - 1;
    };
    for (size_t first = 0; first < corners_.size(); first += 3) {
        const auto at = [&](size_t i) { return glm::dvec3(pools.positions[corners_[first + i].position]); };
        const glm::vec3 area = glm::cross(at(1) - at(0), at(2) - at(0)), face = unit_or(area, {0, 1, 0});
        for (size_t corner = first; corner < first + 3; ++corner) {
            if (corners_[corner].normal != FaceCorner::kNone) continue;
            corners_[corner].normal =
                first_normal + share_for(latest[places.numbers[corner]], face, groups_[first / 3]);
            pools.normals[corners_[corner].normal] += area;
        }
    }
}

Mesh FaceList::into_mesh(VertexPools& pools) && {
    const auto missing = std::ranges::count(corners_, FaceCorner::kNone, &FaceCorner::normal);
    const bool is_all_flat =
        missing == std::ssize(corners_) && std::ranges::count(groups_, kFlatGroup) == std::ssize(groups_);
    if (missing > 0 && !is_all_flat) add_missing_normals(pools);

    RowNumbers rows(corners_.size(), [&](size_t i) { return bytes_at(corners_[i]); });
    std::vector<FaceCorner> vertices;
    vertices.reserve(rows.firsts.size());
    for (const uint32_t first : rows.firsts) vertices.push_back(corners_[first]);
    Mesh mesh{std::move(rows.numbers)};
    *this = {};
    mesh.positions = pooled_attribute(vertices, &FaceCorner::position, pools.positions, glm::vec3(0));
    mesh.normals = pooled_attribute(vertices, &FaceCorner::normal, pools.normals, glm::vec3(0));
    mesh.uvs[0] = pooled_attribute(vertices, &FaceCorner::uv, pools.uvs, glm::vec2(0));
    mesh.colors = pooled_attribute(vertices, &FaceCorner::color, pools.colors, glm::vec4(1));
    return mesh;
}

glm::vec4 linear_vertex_color(const glm::vec4& encoded) {
    const glm::vec4 share = glm::clamp(encoded, 0.0f, 1.0f);
    return {srgb_to_linear(share.r), srgb_to_linear(share.g), srgb_to_linear(share.b), share.a};
}

}  // namespace dewdrop
