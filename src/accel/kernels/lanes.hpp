// Eight floats at a time, in whichever instruction set this file is compiled for.
#pragma once

#include <bit>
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
// Comparing floats as integers is quicker, and right unless both are negative.
inline Float8 ordinal_min(Float8 a, Float8 b) {
    return Float8(_mm256_min_epi32(__m256i(a), __m256i(b)));
}
inline Float8 ordinal_max(Float8 a, Float8 b) {
    return Float8(_mm256_max_epi32(__m256i(a), __m256i(b)));
}
inline uint32_t ordinal_less_equal(Float8 a, Float8 b) {
    return _mm256_movemask_ps(Float8(_mm256_cmpgt_epi32(__m256i(a), __m256i(b)))) ^ 0xff;
}
inline Float8 permute(Float8 values, const uint32_t* lanes) {
    return _mm256_permutevar8x32_ps(values, _mm256_loadu_si256(reinterpret_cast<const __m256i*>(lanes)));
}
/// In each lane, the element of `vector` that the lowest two bits of its word name.
inline Float8 along_axes(__m128 vector, const uint32_t* words) {
    return _mm256_permutevar_ps(_mm256_set_m128(vector, vector),
                                _mm256_loadu_si256(reinterpret_cast<const __m256i*>(words)));
}
/// `set` in the lanes that are in `Lanes`, and `clear` in the others.
template <int Lanes>
Float8 blend(Float8 clear, Float8 set) {
    return _mm256_blend_ps(clear, set, Lanes);
}
inline uint32_t sign_bits(Float8 values) {
    return _mm256_movemask_ps(values);
}
/// A bit for each lane that holds, as an unsigned word, more than `limit`.
inline uint32_t words_over(Float8 words, uint32_t limit) {
    const __m256i least = _mm256_max_epu32(__m256i(words), _mm256_set1_epi32(static_cast<int>(limit + 1)));
    return sign_bits(Float8(_mm256_cmpeq_epi32(least, __m256i(words))));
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
inline Float8 ordinal_min(Float8 a, Float8 b) {
    return lane_min(a, b);
}
inline Float8 ordinal_max(Float8 a, Float8 b) {
    return lane_max(a, b);
}
inline uint32_t ordinal_less_equal(Float8 a, Float8 b) {
    return less_equal(a, b);
}
template <typename Read>
Float8 from_each_lane(const Read& read) {
    return {__m128{read(0), read(1), read(2), read(3)}, __m128{read(4), read(5), read(6), read(7)}};
}
inline Float8 permute(Float8 values, const uint32_t* lanes) {
    return from_each_lane([&](uint32_t lane) { return values[lanes[lane]]; });
}
inline Float8 along_axes(__m128 vector, const uint32_t* words) {
    return from_each_lane([&](uint32_t lane) { return vector[words[lane] & 3]; });
}
template <int Lanes>
Float8 blend(Float8 clear, Float8 set) {
    return from_each_lane([&](uint32_t lane) { return (Lanes >> lane & 1) != 0 ? set[lane] : clear[lane]; });
}
inline uint32_t sign_bits(Float8 values) {
    return _mm_movemask_ps(values.low) | _mm_movemask_ps(values.high) << 4;
}
inline uint32_t words_over(Float8 words, uint32_t limit) {
    return sign_bits(
        from_each_lane([&](uint32_t lane) { return std::bit_cast<uint32_t>(words[lane]) > limit ? -1.0f : 0.0f; }));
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
