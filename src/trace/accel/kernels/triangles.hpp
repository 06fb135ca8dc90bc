#pragma once

#include <bit>

#include "trace/accel/box.hpp"
#include "trace/accel/kernels/lanes.hpp"
#include "trace/accel/layout.hpp"

namespace dewdrop::trace {
namespace {

/// A ray in one shape's space, with what the box and triangle tests need of it.
struct ShapeRay {
    __m128 origin;
    __m128 inverse;  ///< Of the direction; always finite.
    float blur;      ///< The rounding margin of the origin.
    uint32_t x, y;   ///< Axes, such that the ray runs mostly along z.
    uint32_t z;
    float shear_x;
    float shear_y;
    uint32_t instance;

    ShapeRay() = default;
    ShapeRay(const glm::vec3& start, const glm::vec3& direction, uint32_t instance_index)
        : origin(to_lanes(start)), instance(instance_index) {
        const __m128 sign = _mm_set1_ps(-0.0f);
        const __m128 along = to_lanes(direction);
        const __m128 lengths = _mm_andnot_ps(sign, along);
        const __m128 longest = largest_lane(lengths);
        constexpr float kLeastSlope = 0x1p-50f;
        inverse = 1.0f / _mm_or_ps(_mm_max_ps(lengths, longest * kLeastSlope), _mm_and_ps(sign, along));
        blur = kRoundingMargin * largest_lane(_mm_andnot_ps(sign, origin))[0];
        z = __builtin_ctz(_mm_movemask_ps(_mm_cmpeq_ps(lengths, longest)) | 4);
        x = (1U << z) & 3;
        y = (1U << x) & 3;
        shear_x = along[x] * inverse[z];
        shear_y = along[y] * inverse[z];
    }

    /// A bit for each axis along which the ray runs backward.
    uint32_t octant() const { return _mm_movemask_ps(inverse) & 7; }

    /// `margin` in each lane, signed as the direction is.
    __m128 forward(float margin) const {
        return _mm_or_ps(_mm_set1_ps(margin), _mm_and_ps(_mm_set1_ps(-0.0f), inverse));
    }

private:
    static __m128 largest_lane(__m128 lanes) {
        return _mm_max_ps(lanes, _mm_max_ps(_mm_shuffle_ps(lanes, lanes, _MM_SHUFFLE(0, 0, 2, 1)),
                                            _mm_shuffle_ps(lanes, lanes, _MM_SHUFFLE(1, 1, 0, 2))));
    }
};

inline uint32_t tagged_index(const float* block, uint32_t count, uint32_t lane) {
    return std::bit_cast<uint32_t>(block[(kBlockRows - 1) * count + lane]);
}

/// The watertight test of Woop, Benthin and Wald (2013) on the triangles of a block that are set in `lanes`. Records a
/// hit nearer than `hit`, and returns whether there was one. Equal distances go to the lower index, so that the result
/// does not depend on the order of the tests.
template <bool AnyHit>
bool intersect_block(const float* block, uint32_t count, uint32_t lanes, const ShapeRay& ray, const Query& query,
                     Intersection& hit) {
    Float8 x[3];
    Float8 y[3];
    Float8 z[3];
#pragma GCC unroll 3
    for (size_t corner = 0; corner < 3; ++corner) {
        const float* rows = block + corner * 3 * count;
        z[corner] = load(rows + ray.z * count) - splat(ray.origin[ray.z]);
        x[corner] =
            multiply_subtract(z[corner], splat(ray.shear_x), load(rows + ray.x * count) - splat(ray.origin[ray.x]));
        y[corner] =
            multiply_subtract(z[corner], splat(ray.shear_y), load(rows + ray.y * count) - splat(ray.origin[ray.y]));
    }
    // These must not be fused: two triangles have to get exactly opposite values for the edge between them.
    const Float8 w = x[2] * y[1] - y[2] * x[1];
    const Float8 u = x[0] * y[2] - y[0] * x[2];
    const Float8 v = x[1] * y[0] - y[1] * x[0];
    lanes &= less_equal(splat(0), lane_min(lane_min(u, v), w)) | less_equal(lane_max(lane_max(u, v), w), splat(0));
    if (lanes == 0) return false;

    const Float8 scale = splat(1) / (u + v + w);
    const Float8 distances = (w * z[0] + u * z[1] + v * z[2]) * splat(ray.inverse[ray.z]) * scale;
    lanes &= less(splat(query.near), distances) & less_equal(distances, splat(hit.distance));
    bool found = false;
    while (lanes != 0) {
        const uint32_t lane = take_lowest(lanes);
        const uint32_t tagged = tagged_index(block, count, lane);
        const Intersection candidate{distances[lane], (u * scale)[lane], (v * scale)[lane], tagged & ~kFilteredBit,
                                     ray.instance};
        if (candidate.distance > hit.distance) continue;
        if (candidate.distance == hit.distance && candidate.triangle >= hit.triangle) continue;
        if (candidate.triangle == query.ignored_triangle && candidate.instance == query.ignored_instance) continue;
        const HitFilter* filter = query.filter;
        if (filter && (filter->sees_all || tagged >= kFilteredBit) && !filter->accepts(filter->context, candidate)) {
            continue;
        }
        if constexpr (AnyHit) return true;
        hit = candidate;
        found = true;
    }
    return found;
}

}  // namespace
}  // namespace dewdrop::trace
