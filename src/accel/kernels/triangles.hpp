#pragma once

#include <bit>

#include "accel/box.hpp"
#include "accel/in_place.hpp"
#include "accel/kernels/lanes.hpp"
#include "accel/layout.hpp"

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

struct Block {
    const float* words;
    uint32_t count;

    uint32_t lanes() const { return (1U << count) - 1; }
    Float8 row(uint32_t index) const { return load(words + index * count); }
    uint32_t tagged_index(uint32_t lane) const {
        return std::bit_cast<uint32_t>(words[(kBlockRows - 1) * count + lane]);
    }
};

/// Where a ray crosses the triangles of a block that are set in `lanes`.
struct BlockCrossings {
    Float8 distances;
    Float8 u;
    Float8 v;
    uint32_t lanes;
};

/// The watertight test of Woop, Benthin and Wald (2013).
class BlockWeights {
public:
    BlockWeights(const Block& block, const ShapeRay& ray) {
        Float8 x[3];
        Float8 y[3];
#pragma GCC unroll 3
        for (uint32_t corner = 0; corner < 3; ++corner) {
            const auto along = [&](uint32_t axis) { return block.row(3 * corner + axis) - splat(ray.origin[axis]); };
            z_[corner] = along(ray.z);
            x[corner] = multiply_subtract(z_[corner], splat(ray.shear_x), along(ray.x));
            y[corner] = multiply_subtract(z_[corner], splat(ray.shear_y), along(ray.y));
        }
        // These must not be fused: two triangles have to get exactly opposite values for the edge between them.
        w_ = x[2] * y[1] - y[2] * x[1];
        u_ = x[0] * y[2] - y[0] * x[2];
        v_ = x[1] * y[0] - y[1] * x[0];
    }

    /// The triangles that the ray's line passes through.
    uint32_t lanes_inside() const {
        return less_equal(splat(0), lane_min(lane_min(u_, v_), w_)) |
               less_equal(lane_max(lane_max(u_, v_), w_), splat(0));
    }

    BlockCrossings crossings(uint32_t lanes, const ShapeRay& ray, float near, float far) const {
        const Float8 scale = splat(1) / (u_ + v_ + w_);
        const Float8 distances = (w_ * z_[0] + u_ * z_[1] + v_ * z_[2]) * splat(ray.inverse[ray.z]) * scale;
        return {distances, u_ * scale, v_ * scale,
                lanes & less(splat(near), distances) & less_equal(distances, splat(far))};
    }

private:
    Float8 z_[3];
    Float8 u_;
    Float8 v_;
    Float8 w_;
};

/// Records a crossing that counts and is nearer than `hit`, and returns whether there was one. Equal distances go to
/// the lower instance and then triangle, so that the result does not depend on the order of the tests.
template <bool AnyHit>
bool record_nearest(const Block& block, const BlockCrossings& crossings, uint32_t instance, const Query& query,
                    Intersection& hit) {
    bool found = false;
    for (uint32_t lanes = crossings.lanes; lanes != 0;) {
        const uint32_t lane = take_lowest(lanes);
        const uint32_t tagged = block.tagged_index(lane);
        const Intersection candidate{crossings.distances[lane], crossings.u[lane], crossings.v[lane],
                                     tagged & ~kFilteredBit, instance};
        if (candidate.distance > hit.distance) continue;
        if (candidate.distance == hit.distance &&
            std::pair(candidate.instance, candidate.triangle) >= std::pair(hit.instance, hit.triangle))
            continue;
        if (candidate.triangle == query.ignored_triangle && candidate.instance == query.ignored_instance) continue;
        const HitFilter* filter = query.filter;
        if (filter && (filter->sees_all || tagged >= kFilteredBit) &&
            !filter->accepts(filter->context, Intersection(candidate))) {
            continue;
        }
        SET_IN_PLACE(hit, Intersection{candidate.distance, candidate.u, candidate.v, candidate.triangle, instance});
        if constexpr (AnyHit) return true;
        found = true;
    }
    return found;
}

/// Both steps, for the triangles that are set in `lanes`.
template <bool AnyHit>
bool intersect_block(const Block& block, uint32_t lanes, const ShapeRay& ray, const Query& query, Intersection& hit) {
    const BlockWeights weights(block, ray);
    lanes &= weights.lanes_inside();
    return lanes != 0 && record_nearest<AnyHit>(block, weights.crossings(lanes, ray, query.near, hit.distance),
                                                ray.instance, query, hit);
}

}  // namespace
}  // namespace dewdrop::trace
