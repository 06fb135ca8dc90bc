// Eight floats at a time, in whichever instruction set this file is compiled for.
#pragma once

#include <cstdint>

#include <immintrin.h>

namespace dewdrop::trace {
// Each instruction set must get its own copy of everything in this folder.
namespace {

#ifdef __AVX2__

using Float8 = __m256;

inline Float8 load(const float* values) {
    return _mm256_loadu_ps(values);
}
inline Float8 splat(float value) {
    return _mm256_set1_ps(value);
}
inline Float8 lane_min(Float8 a, Float8 b) {
    return _mm256_min_ps(a, b);
}
inline Float8 lane_max(Float8 a, Float8 b) {
    return _mm256_max_ps(a, b);
}
/// a b - c.
inline Float8 multiply_subtract(Float8 a, Float8 b, Float8 c) {
    return _mm256_fmsub_ps(a, b, c);
}
/// A bit for each lane in which the comparison holds.
inline uint32_t less(Float8 a, Float8 b) {
    return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LT_OQ));
}
inline uint32_t less_equal(Float8 a, Float8 b) {
    return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
}

#else

struct Float8 {
    __m128 low;
    __m128 high;

    float operator[](uint32_t lane) const { return lane < 4 ? low[lane] : high[lane - 4]; }
    Float8 operator+(Float8 other) const { return {low + other.low, high + other.high}; }
    Float8 operator-(Float8 other) const { return {low - other.low, high - other.high}; }
    Float8 operator*(Float8 other) const { return {low * other.low, high * other.high}; }
    Float8 operator/(Float8 other) const { return {low / other.low, high / other.high}; }
};

inline Float8 load(const float* values) {
    return {_mm_loadu_ps(values), _mm_loadu_ps(values + 4)};
}
inline Float8 splat(float value) {
    return {_mm_set1_ps(value), _mm_set1_ps(value)};
}
inline Float8 lane_min(Float8 a, Float8 b) {
    return {_mm_min_ps(a.low, b.low), _mm_min_ps(a.high, b.high)};
}
inline Float8 lane_max(Float8 a, Float8 b) {
    return {_mm_max_ps(a.low, b.low), _mm_max_ps(a.high, b.high)};
}
inline Float8 multiply_subtract(Float8 a, Float8 b, Float8 c) {
    return a * b - c;
}
inline uint32_t less(Float8 a, Float8 b) {
    return _mm_movemask_ps(_mm_cmplt_ps(a.low, b.low)) | _mm_movemask_ps(_mm_cmplt_ps(a.high, b.high)) << 4;
}
inline uint32_t less_equal(Float8 a, Float8 b) {
    return _mm_movemask_ps(_mm_cmple_ps(a.low, b.low)) | _mm_movemask_ps(_mm_cmple_ps(a.high, b.high)) << 4;
}

#endif

/// Clears the lowest set bit and returns its place.
inline uint32_t take_lowest(uint32_t& bits) {
    const auto place = static_cast<uint32_t>(__builtin_ctz(bits));
    bits &= bits - 1;
    return place;
}

}  // namespace
}  // namespace dewdrop::trace
