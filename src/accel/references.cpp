#include "accel/references.hpp"

#include <cmath>
#include <numeric>

#include <glm/geometric.hpp>
#include <tbb/parallel_for.h>

namespace dewdrop::trace {
namespace {

constexpr uint32_t kMaxPieces = 256;
/// Beyond this, products of three coordinates overflow.
constexpr float kLargestCoordinate = 1e12f;

/// Whether the corners are finite, and near enough for the triangle test not to overflow.
bool is_within_reach(const std::array<glm::vec3, 3>& corners) {
    return std::ranges::all_of(corners, [](const glm::vec3& corner) {
        return glm::all(glm::lessThan(glm::abs(corner), glm::vec3(kLargestCoordinate)));
    });
}

/// Cuts triangles along the planes of an octree over the shape, so that neighbours are cut alike.
class TriangleCutter {
public:
    explicit TriangleCutter(const Box& bounds) : corner_(bounds.low) {
        const __m128 size = bounds.size();
        cell_ = std::max({size[0], size[1], size[2]}) / static_cast<float>(1U << kLevels);
    }

    /// How much is gained by cutting: the box's wasted area, weighted toward planes that the tree will split at early.
    float priority(const std::array<glm::vec3, 3>& corners, const Box& box) const {
        const glm::vec3 shadows = glm::abs(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
        const float wasted = box.half_area() - (shadows.x + shadows.y + shadows.z) / 2;
        return std::cbrt(std::max(wasted, 0.0f) * static_cast<float>(coarsest_plane(box).spacing));
    }

    /// Fills `pieces`, leaving empty boxes where no cut is possible.
    void cut(const std::array<glm::vec3, 3>& corners, const Box& box, std::span<Reference> pieces) const {
        const Plane plane = pieces.size() > 1 ? coarsest_plane(box) : Plane{};
        const auto [below, above] =
            plane.spacing > 0 ? split_triangle(corners, box, plane.axis, plane.position) : std::pair<Box, Box>();
        if (below.empty() || above.empty()) {
            pieces[0].box = box;
            return;
        }
        const float share = longest_edge(below) / (longest_edge(below) + longest_edge(above));
        const auto count = static_cast<size_t>(std::lround(share * static_cast<float>(pieces.size())));
        const size_t count_below = std::clamp<size_t>(count, 1, pieces.size() - 1);
        cut(corners, below, pieces.first(count_below));
        cut(corners, above, pieces.subspan(count_below));
    }

private:
    static constexpr uint32_t kLevels = 20;

    struct Plane {
        int axis = 0;
        float position = 0;
        uint32_t spacing = 0;  ///< In cells, between planes of its level; 0 if there is no plane.
    };

    static float longest_edge(const Box& box) { return std::max({box.size()[0], box.size()[1], box.size()[2]}); }

    Plane coarsest_plane(const Box& box) const {
        // A cell is taken off each end so that a plane at the box's side is not found again.
        const __m128 low = (box.low - corner_) / cell_ + 1.0f;
        const __m128 high = (box.high - corner_) / cell_ - 1.0f;
        Plane best;
        for (int axis = 0; axis < 3; ++axis) {
            if (!(low[axis] < high[axis])) continue;
            const auto last = static_cast<uint32_t>(high[axis]);
            const uint32_t spacing = std::bit_floor(static_cast<uint32_t>(low[axis]) ^ last);
            if (spacing > best.spacing) {
                best = {axis, corner_[axis] + static_cast<float>(last & ~(spacing - 1)) * cell_, spacing};
            }
        }
        return best;
    }

    __m128 corner_;
    float cell_;
};

/// Where each triangle's pieces start, and then their total, for a budget of extra pieces.
std::vector<uint32_t> share_out_pieces(const std::vector<float>& priorities, double budget) {
    const auto extra = [](float priority, float scale) {
        return static_cast<uint32_t>(std::min(priority * scale, float{kMaxPieces - 1}));
    };
    constexpr size_t kProbes = 16384;
    const size_t stride = priorities.size() / kProbes + 1;
    const auto estimate = [&](float scale) {
        size_t total = 0;
        for (size_t i = 0; i < priorities.size(); i += stride) total += extra(priorities[i], scale);
        return static_cast<double>(total * stride);
    };
    float low = -60;
    float high = 60;
    for (int step = 0; step < 14; ++step) {
        const float middle = (low + high) / 2;
        (estimate(std::exp2(middle)) <= budget ? low : high) = middle;
    }
    const float scale = std::exp2(low);
    std::vector<uint32_t> starts(priorities.size() + 1);
    auto left = static_cast<uint32_t>(budget);
    for (size_t i = 0; i < priorities.size(); ++i) {
        const uint32_t granted = std::min(extra(priorities[i], scale), left);
        left -= granted;
        starts[i + 1] = starts[i] + 1 + granted;
    }
    return starts;
}

void remove_empty(std::vector<Reference>& references) {
    std::erase_if(references, [](const Reference& reference) { return reference.box.empty(); });
}

}  // namespace

Box box_around(std::span<const Reference> references) {
    Box box;
    for (const Reference& reference : references) box.include(reference.box);
    return box;
}

bool is_traceable(const std::array<glm::vec3, 3>& corners) {
    const glm::dvec3 first(corners[0]);
    return is_within_reach(corners) &&
           glm::cross(glm::dvec3(corners[1]) - first, glm::dvec3(corners[2]) - first) != glm::dvec3(0);
}

std::pair<Box, Box> split_triangle(const std::array<glm::vec3, 3>& corners, const Box& box, int axis, float plane) {
    const float margin = kRoundingMargin * Box::around(corners).largest_coordinate();
    Box below;
    Box above;
    for (size_t i = 0; i < 3; ++i) {
        const glm::vec3& from = corners[i];
        const glm::vec3& to = corners[(i + 1) % 3];
        if (from[axis] <= plane) below.include(to_lanes(from));
        if (from[axis] >= plane) above.include(to_lanes(from));
        if ((from[axis] < plane) != (to[axis] < plane)) {
            const __m128 point = to_lanes(from + (to - from) * ((plane - from[axis]) / (to[axis] - from[axis])));
            const Box crossing = Box{point, point}.grown(margin);
            below.include(crossing);
            above.include(crossing);
        }
    }
    below.high[axis] = std::min<float>(below.high[axis], plane);
    above.low[axis] = std::max<float>(above.low[axis], plane);
    return {below.within(box), above.within(box)};
}

std::vector<Reference> triangle_references(const Geometry& geometry, const Shape& shape) {
    std::vector<Reference> references(shape.triangle_count);
    tbb::parallel_for(0U, shape.triangle_count, [&](uint32_t i) {
        const auto corners = geometry.corners(shape.first_triangle + i);
        if (is_traceable(corners)) references[i] = Reference(Box::around(corners), shape.first_triangle + i);
    });
    remove_empty(references);
    return references;
}

std::vector<Reference> refittable_references(const Geometry& geometry, const Shape& shape) {
    std::vector<Reference> references(shape.triangle_count);
    for (uint32_t i = 0; i < shape.triangle_count; ++i) {
        std::array<glm::vec3, 3> corners = geometry.corners(shape.first_triangle + i);
        if (!is_within_reach(corners)) corners.fill(glm::vec3(0));
        references[i] = Reference(Box::around(corners), shape.first_triangle + i);
    }
    return references;
}

std::vector<Reference> split_references(const Geometry& geometry, const Shape& shape, float extra_share) {
    const std::vector<Reference> whole = triangle_references(geometry, shape);
    const TriangleCutter cutter(box_around(whole));
    std::vector<float> priorities(whole.size());
    tbb::parallel_for(size_t{0}, whole.size(), [&](size_t i) {
        priorities[i] = cutter.priority(geometry.corners(whole[i].item()), whole[i].box);
    });
    const std::vector<uint32_t> starts = share_out_pieces(priorities, extra_share * static_cast<double>(whole.size()));

    std::vector<Reference> references(starts.back());
    tbb::parallel_for(size_t{0}, whole.size(), [&](size_t i) {
        const std::span<Reference> pieces(&references[starts[i]], starts[i + 1] - starts[i]);
        cutter.cut(geometry.corners(whole[i].item()), whole[i].box, pieces);
        const float margin = kRoundingMargin * whole[i].box.largest_coordinate();
        for (Reference& piece : pieces) piece = Reference(piece.box.grown(margin), whole[i].item());
    });
    remove_empty(references);
    return references;
}

std::vector<Reference> instance_references(const Geometry& geometry, std::span<const Box> shape_boxes) {
    std::vector<Reference> references(geometry.instances.size());
    tbb::parallel_for(size_t{0}, references.size(), [&](size_t index) {
        const Instance& instance = geometry.instances[index];
        const Box& local = shape_boxes[instance.shape];
        if (local.empty()) return;
        Box box{to_lanes(instance.to_world[3]), to_lanes(instance.to_world[3])};
        const float shift = box.largest_coordinate();
        for (int axis = 0; axis < 3; ++axis) {
            const __m128 from = to_lanes(instance.to_world[axis]) * local.low[axis];
            const __m128 to = to_lanes(instance.to_world[axis]) * local.high[axis];
            box = {box.low + _mm_min_ps(from, to), box.high + _mm_max_ps(from, to)};
        }
        // Rays are rounded again on their way into the instance.
        const float reach = shift + box.largest_coordinate();
        if (reach < kLargestCoordinate) references[index] = Reference(box.grown(4 * kRoundingMargin * reach), index);
    });
    remove_empty(references);
    return references;
}

}  // namespace dewdrop::trace
