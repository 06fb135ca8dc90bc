#include "io/import/polygons.hpp"

#include <algorithm>
#include <numeric>

#include <glm/geometric.hpp>

#include "core/fail.hpp"

namespace dewdrop {
namespace {

constexpr size_t kMaxConcaveCorners = 4096;

/// Clips ears off a polygon, as seen along its normal.
class EarClipper {
public:
    EarClipper(std::span<const FaceCorner> polygon, const std::vector<glm::dvec3>& positions)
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
    const glm::dvec3& at(size_t corner) const { return positions_[polygon_[corner].position]; }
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
    const std::vector<glm::dvec3>& positions_;
    glm::dvec3 normal_{0};
};

}  // namespace

void triangulate(std::span<const FaceCorner> polygon, const std::vector<glm::dvec3>& positions,
                 std::vector<FaceCorner>& triangles) {
    if (polygon.size() == 3) {
        triangles.insert(triangles.end(), polygon.begin(), polygon.end());
    } else if (const EarClipper clipper(polygon, positions); clipper.is_convex()) {
        for (size_t i = 2; i < polygon.size(); ++i)
            triangles.insert(triangles.end(), {polygon[0], polygon[i - 1], polygon[i]});
    } else {
        clipper.cut(triangles);
    }
}

}  // namespace dewdrop
