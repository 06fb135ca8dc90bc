// The light transport code's most travelled route, opaque surfaces, for eight paths at once with AVX2. The BRDF and the
// lights are the generic code that all renderers share. The rest of this folder gathers their inputs, under the names
// that trace/transport uses, and a test holds the two together.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <utility>

#include <immintrin.h>

#include "accel/portable.h"

namespace dewdrop::trace::wide {

constexpr uint32_t kLanes = 8;

using Floats = float __attribute__((vector_size(32)));
using Words = uint32_t __attribute__((vector_size(32)));
using Mask = int32_t __attribute__((vector_size(32)));  ///< What comparisons give, and `?:` takes.

inline Floats splat(float value) {
    return _mm256_set1_ps(value);
}
inline Floats min(Floats a, Floats b) {
    return _mm256_min_ps(b, a);
}
inline Floats max(Floats a, Floats b) {
    return _mm256_max_ps(b, a);
}
inline Floats min(Floats a, float b) {
    return min(a, splat(b));
}
inline Floats max(Floats a, float b) {
    return max(a, splat(b));
}
inline Floats abs(Floats a) {
    return _mm256_andnot_ps(splat(-0.0f), a);
}
inline Floats sqrt(Floats a) {
    return _mm256_sqrt_ps(a);
}
inline Floats square(Floats a) {
    return a * a;
}
inline Floats clamp(Floats a, float low, float high) {
    return min(max(a, low), high);
}
inline Floats mix(Floats a, Floats b, Floats share) {
    return a * (1 - share) + b * share;
}
inline Floats pick(Mask mask, Floats a, Floats b) {
    return mask ? a : b;
}
inline bool any_lane(Mask mask) {
    return _mm256_movemask_ps(Floats(mask)) != 0;
}

// Only the lobes of a finish need these, so they go lane by lane.
inline Floats exp(Floats a) {
    for (uint32_t lane = 0; lane < kLanes; ++lane) a[lane] = __builtin_expf(a[lane]);
    return a;
}
inline Floats cos(Floats a) {
    for (uint32_t lane = 0; lane < kLanes; ++lane) a[lane] = __builtin_cosf(a[lane]);
    return a;
}
inline Floats pow(Floats a, Floats exponent) {
    for (uint32_t lane = 0; lane < kLanes; ++lane) a[lane] = __builtin_powf(a[lane], exponent[lane]);
    return a;
}

struct Vec2s {
    Floats x;
    Floats y;

    Vec2s operator*(Floats factor) const { return {x * factor, y * factor}; }
};

struct Vec3s {
    Floats x;
    Floats y;
    Floats z;

    // The constructors of GLSL's vec3.
    Vec3s() = default;
    Vec3s(Floats first, Floats second, Floats third) : x(first), y(second), z(third) {}
    Vec3s(float first, float second, float third) : Vec3s(splat(first), splat(second), splat(third)) {}
    Vec3s(const Vec2s& xy, Floats third) : Vec3s(xy.x, xy.y, third) {}
    explicit Vec3s(Floats all) : Vec3s(all, all, all) {}
    explicit Vec3s(float all) : Vec3s(splat(all)) {}

    Vec3s operator+(const Vec3s& other) const { return {x + other.x, y + other.y, z + other.z}; }
    Vec3s operator-(const Vec3s& other) const { return {x - other.x, y - other.y, z - other.z}; }
    Vec3s operator*(const Vec3s& other) const { return {x * other.x, y * other.y, z * other.z}; }
    Vec3s operator+(Floats term) const { return {x + term, y + term, z + term}; }
    Vec3s operator*(Floats factor) const { return {x * factor, y * factor, z * factor}; }
    vec3 operator[](uint32_t lane) const { return {x[lane], y[lane], z[lane]}; }
};

inline Vec3s abs(const Vec3s& v) {
    return {abs(v.x), abs(v.y), abs(v.z)};
}
inline Floats largest(const Vec3s& v) {
    return max(v.x, max(v.y, v.z));
}
inline Floats dot(const Vec3s& a, const Vec3s& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
inline Floats length(const Vec3s& v) {
    return sqrt(dot(v, v));
}
inline Vec3s normalize(const Vec3s& v) {
    return v * (1 / length(v));
}
inline Vec3s mix(const Vec3s& a, const Vec3s& b, Floats share) {
    return a * (1 - share) + b * share;
}
inline Vec3s cross(const Vec3s& a, const Vec3s& b) {
    return {a.y * b.z - b.y * a.z, a.z * b.x - b.z * a.x, a.x * b.y - b.x * a.y};
}
inline Vec3s pick(Mask mask, const Vec3s& a, const Vec3s& b) {
    return {mask ? a.x : b.x, mask ? a.y : b.y, mask ? a.z : b.z};
}
inline Vec3s direction_or(const Vec3s& v, const Vec3s& fallback) {
    return pick(dot(v, v) > 1e-36f, normalize(v), fallback);
}

/// Columns.
struct Mat3s {
    Vec3s x;
    Vec3s y;
    Vec3s z;

    Vec3s operator*(const Vec3s& v) const { return x * v.x + y * v.y + z * v.z; }
    friend Vec3s operator*(const Vec3s& v, const Mat3s& m) { return {dot(m.x, v), dot(m.y, v), dot(m.z, v)}; }
};

/// From four floats for each lane to the four columns.
template <typename Read>
std::array<Floats, 4> transposed(const Read& read) {
    const auto pair = [&](uint32_t lane) { return _mm256_set_m128(read(lane + 4), read(lane)); };
    const __m256 rows[4] = {pair(0), pair(1), pair(2), pair(3)};
    const __m256 xy[2] = {_mm256_unpacklo_ps(rows[0], rows[1]), _mm256_unpacklo_ps(rows[2], rows[3])};
    const __m256 zw[2] = {_mm256_unpackhi_ps(rows[0], rows[1]), _mm256_unpackhi_ps(rows[2], rows[3])};
    constexpr int kFirsts = _MM_SHUFFLE(1, 0, 1, 0);
    constexpr int kSeconds = _MM_SHUFFLE(3, 2, 3, 2);
    return {_mm256_shuffle_ps(xy[0], xy[1], kFirsts), _mm256_shuffle_ps(xy[0], xy[1], kSeconds),
            _mm256_shuffle_ps(zw[0], zw[1], kFirsts), _mm256_shuffle_ps(zw[0], zw[1], kSeconds)};
}

/// What `read(lane)` gives for each lane: a float, a word or a reference to a vec3.
template <typename Read>
auto each_lane(const Read& read) {
    using Value = std::decay_t<decltype(read(0))>;
    if constexpr (std::is_same_v<Value, vec3>) {
        const auto [x, y, z, unused] =
            transposed([&](uint32_t lane) { return _mm_maskload_ps(&read(lane).x, _mm_setr_epi32(-1, -1, -1, 0)); });
        return Vec3s{x, y, z};
    } else {
        return std::conditional_t<std::is_same_v<Value, float>, Floats, Words>{read(0), read(1), read(2), read(3),
                                                                               read(4), read(5), read(6), read(7)};
    }
}

/// `Wide` is a struct with eight lanes in place of each word of another.
template <typename Wide>
void set_word(Wide& record, size_t index, Floats lanes) {
    std::memcpy(reinterpret_cast<std::byte*>(&record) + index * sizeof(lanes), &lanes, sizeof(lanes));
}

/// One struct in all lanes.
template <typename Wide, typename T>
Wide broadcast(const T& record) {
    static_assert(sizeof(Wide) == kLanes * sizeof(T));
    Wide result;
#pragma GCC unroll 32
    for (size_t i = 0; i < sizeof(T) / sizeof(float); ++i)
        set_word(result, i, _mm256_broadcast_ss(reinterpret_cast<const float*>(&record) + i));
    return result;
}

/// One struct for each lane. `records[&Struct::member]` reads a member of them all.
template <typename T>
class Records {
public:
    /// `find(lane)` returns a reference.
    template <typename Find>
    explicit Records(const Find& find)
        : records_{&find(0), &find(1), &find(2), &find(3), &find(4), &find(5), &find(6), &find(7)} {}
    Records(View<T> array, Words indices)
        : Records([&](uint32_t lane) -> const T& { return array.at[indices[lane]]; }) {}

    const T& at(uint32_t lane) const { return *records_[lane]; }

    template <typename Member>
    auto operator[](Member T::*member) const {
        return each_lane([&](uint32_t lane) -> const Member& { return at(lane).*member; });
    }

    /// All members at once. Those that are not used cost nothing.
    template <typename Wide>
    Wide gather() const {
        constexpr size_t kWords = sizeof(T) / sizeof(float);
        static_assert(sizeof(Wide) == kLanes * sizeof(T) && kWords >= 4);
        Wide result;
#pragma GCC unroll 16
        for (size_t next = 0; next < kWords; next += 4) {
            const size_t first = std::min(next, kWords - 4);
            const auto [a, b, c, d] = transposed(
                [&](uint32_t lane) { return _mm_loadu_ps(reinterpret_cast<const float*>(&at(lane)) + first); });
            set_word(result, first, a);
            set_word(result, first + 1, b);
            set_word(result, first + 2, c);
            set_word(result, first + 3, d);
        }
        return result;
    }

private:
    std::array<const T*, kLanes> records_;
};

}  // namespace dewdrop::trace::wide
