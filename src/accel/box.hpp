#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>

#include <emmintrin.h>
#include <glm/vec3.hpp>

namespace dewdrop::trace {

/// Boxes grow, and ray origins blur, by this share of their coordinates. It exceeds the rounding error of the box and
/// triangle tests together, so a box never turns away a ray that its triangle would accept.
constexpr float kRoundingMargin = 0x1p-21f;

inline __m128 to_lanes(const glm::vec3& point) {
    return _mm_setr_ps(point.x, point.y, point.z, 0);
}

/// An axis-aligned box for the builders, which starts empty. The fourth lanes are no part of it.
struct Box {
    __m128 low = _mm_set1_ps(std::numeric_limits<float>::infinity());
    __m128 high = _mm_set1_ps(-std::numeric_limits<float>::infinity());

    static Box around(const std::array<glm::vec3, 3>& corners) {
        Box box;
        for (const glm::vec3& corner : corners) box.include(to_lanes(corner));
        return box;
    }

    void include(__m128 point) { include(Box{point, point}); }
    void include(const Box& other) {
        low = _mm_min_ps(low, other.low);
        high = _mm_max_ps(high, other.high);
    }

    Box within(const Box& other) const { return {_mm_max_ps(low, other.low), _mm_min_ps(high, other.high)}; }
    Box grown(float margin) const { return {low - margin, high + margin}; }
    bool empty() const { return (_mm_movemask_ps(_mm_cmpgt_ps(low, high)) & 7) != 0; }
    __m128 size() const { return high - low; }

    float half_area() const {
        const __m128 edges = size();
        const __m128 faces = edges * _mm_shuffle_ps(edges, edges, _MM_SHUFFLE(3, 0, 2, 1));
        return faces[0] + faces[1] + faces[2];
    }

    float largest_coordinate() const {
        const __m128 reach = _mm_max_ps(-low, high);
        return std::max({reach[0], reach[1], reach[2]});
    }
};

/// The box of a triangle, of a piece of one or of an instance, with that item's index in a spare lane.
struct Reference {
    Box box;

    Reference() = default;
    Reference(const Box& bounds, uint32_t item) : box(bounds) {
        box.low[3] = std::bit_cast<float>(item | kNormalFloat);
        box.high[3] = 0;
    }

    uint32_t item() const { return std::bit_cast<uint32_t>(float{box.low[3]}) & ~kNormalFloat; }
    __m128 doubled_center() const { return box.low + box.high; }

private:
    /// Keeps the spare lane from being a subnormal number, on which arithmetic is slow.
    static constexpr uint32_t kNormalFloat = 1U << 29;
};

}  // namespace dewdrop::trace
