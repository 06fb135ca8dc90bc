#pragma once

#include <immintrin.h>

#include "physics/simd/kernels.hpp"

// Vectors of floats as wide as this file is compiled for. Everything built on them is local to the including file.
namespace dewdrop::physics {
namespace {  // NOLINT(cert-dcl59-cpp)

#ifdef __AVX2__

using Wide = __m256;
inline Wide splat(float value) {
    return _mm256_set1_ps(value);
}
inline Wide wide_min(Wide a, Wide b) {
    return _mm256_min_ps(a, b);
}
inline Wide wide_max(Wide a, Wide b) {
    return _mm256_max_ps(a, b);
}
inline Wide wide_sqrt(Wide a) {
    return _mm256_sqrt_ps(a);
}
template <int Order>
Wide shuffle(Wide a, Wide b) {
    return _mm256_shuffle_ps(a, b, Order);
}
/// The four floats at `address(lane)`, and in the upper half those at `address(lane + 4)`.
template <typename Address>
Wide load_quads(Address address, uint32_t lane) {
    return _mm256_loadu2_m128(address(lane + 4), address(lane));
}
template <typename Address>
void store_quads(Address address, uint32_t lane, Wide value) {
    _mm256_storeu2_m128(address(lane + 4), address(lane), value);
}

#else

using Wide = __m128;
inline Wide splat(float value) {
    return _mm_set1_ps(value);
}
inline Wide wide_min(Wide a, Wide b) {
    return _mm_min_ps(a, b);
}
inline Wide wide_max(Wide a, Wide b) {
    return _mm_max_ps(a, b);
}
inline Wide wide_sqrt(Wide a) {
    return _mm_sqrt_ps(a);
}
template <int Order>
Wide shuffle(Wide a, Wide b) {
    return _mm_shuffle_ps(a, b, Order);
}
template <typename Address>
Wide load_quads(Address address, uint32_t lane) {
    return _mm_load_ps(address(lane));
}
template <typename Address>
void store_quads(Address address, uint32_t lane, Wide value) {
    _mm_store_ps(address(lane), value);
}

#endif

struct Wide3 {
    Wide x, y, z;

    Wide3 operator+(const Wide3& other) const { return {x + other.x, y + other.y, z + other.z}; }
    Wide3 operator-(const Wide3& other) const { return {x - other.x, y - other.y, z - other.z}; }
    Wide3 operator*(Wide scale) const { return {x * scale, y * scale, z * scale}; }
    Wide3 operator*(const Wide3& scales) const { return {x * scales.x, y * scales.y, z * scales.z}; }
    Wide dot(const Wide3& other) const { return x * other.x + y * other.y + z * other.z; }
    Wide3 cross(const Wide3& other) const {
        return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
    }
};

/// A vector and a fourth value.
struct Wide4 {
    Wide3 vector;
    Wide w;

    /// Turns rows into columns, within each group of four lanes.
    Wide4 transposed() const {
        const Wide low_xy = shuffle<0x44>(vector.x, vector.y), high_xy = shuffle<0xEE>(vector.x, vector.y);
        const Wide low_zw = shuffle<0x44>(vector.z, w), high_zw = shuffle<0xEE>(vector.z, w);
        return {{shuffle<0x88>(low_xy, low_zw), shuffle<0xDD>(low_xy, low_zw), shuffle<0x88>(high_xy, high_zw)},
                shuffle<0xDD>(high_xy, high_zw)};
    }
};

/// The lanes of a batch that fit in one vector.
struct Slice {
    uint32_t first;

    Wide& operator()(Lanes& lanes) const { return *reinterpret_cast<Wide*>(lanes.lane + first); }
    Wide operator()(const Lanes& lanes) const { return *reinterpret_cast<const Wide*>(lanes.lane + first); }
    Wide3 vector(const Lanes (&lanes)[3]) const { return {(*this)(lanes[0]), (*this)(lanes[1]), (*this)(lanes[2])}; }

    /// `address(lane)` points to four floats.
    template <typename Address>
    Wide4 gather(Address address) const {
        return Wide4{{load_quads(address, first), load_quads(address, first + 1), load_quads(address, first + 2)},
                     load_quads(address, first + 3)}
            .transposed();
    }

    template <typename Address>
    void scatter(Address address, const Wide4& value) const {
        const Wide4 rows = value.transposed();
        store_quads(address, first, rows.vector.x);
        store_quads(address, first + 1, rows.vector.y);
        store_quads(address, first + 2, rows.vector.z);
        store_quads(address, first + 3, rows.w);
    }
};

template <typename Batch, typename Work>
[[gnu::flatten]] void for_each_slice(Batch* batches, uint32_t count, Work work) {
    constexpr uint32_t kWidth = sizeof(Wide) / sizeof(float);
    for (uint32_t index = 0; index < count; ++index) {
        for (uint32_t first = 0; first < kLanes; first += kWidth) work(batches[index], Slice{first});
    }
}

}  // namespace
}  // namespace dewdrop::physics
