#pragma once

#include "trace/cpu/wide/lanes.hpp"
#include "trace/transport/sampling.h"

namespace dewdrop::trace::wide {

inline Words hash_bits(Words bits) {
    bits = (bits ^ (bits >> 16U)) * 0x7feb352dU;
    bits = (bits ^ (bits >> 15U)) * 0x846ca68bU;
    return bits ^ (bits >> 16U);
}

inline Words hash_pair(Words first, Words second) {
    return hash_bits(first + second * 0x9e3779b9U);
}
inline Floats unit_float(Words bits) {
    return __builtin_convertvector(Mask(bits >> 8U), Floats) * (1.0f / 16777216.0f);
}

inline Words reverse_bits(Words bits) {
    const auto look_up = [](__m128i table, Words indices) {
        return Words(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(table), __m256i(indices)));
    };
    const __m128i nibbles = _mm_setr_epi8(0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15);
    const Words within_bytes = look_up(nibbles, bits & 0x0f0f0f0fU) << 4U | look_up(nibbles, bits >> 4U & 0x0f0f0f0fU);
    const __m128i bytes = _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
    return Words(_mm256_shuffle_epi8(__m256i(within_bytes), _mm256_broadcastsi128_si256(bytes)));
}

struct Samplers {
    Words seed;
    Words reversed_index;
};

inline Words sample_key(const Samplers& source, Words key) {
    return hash_pair(hash_bits(source.seed ^ source.reversed_index), key);
}

template <int Dimensions>
std::array<Floats, Dimensions> sample_set(Uvec4View sobol, const Samplers& source, Words set) {
    const Words seed = hash_pair(source.seed, set);
    Words index = source.reversed_index;
    SCRAMBLE_UPWARD(index, seed);
    const Records<uvec4> high(sobol, index >> 24U);
    const Records<uvec4> low(sobol, 256U + ((index >> 16U) & 255U));
    const auto row = [&](uint32_t lane) {
        return std::bit_cast<__m128>(std::bit_cast<__m128i>(high.at(lane)) ^ std::bit_cast<__m128i>(low.at(lane)));
    };
    const std::array<Floats, 4> columns = transposed(row);
    std::array<Floats, Dimensions> point;
#pragma GCC unroll 4
    for (int dimension = 0; dimension < Dimensions; ++dimension) {
        const Words own_seed = hash_bits(seed) * kDimensionSeeds[dimension];
        auto bits = Words(columns[dimension]);
        SCRAMBLE_UPWARD(bits, own_seed);
        point[dimension] = unit_float(reverse_bits(bits));
    }
    return point;
}

inline Mask choose_first(Floats& u, Floats share) {
    const Mask first = u < share;
    u = min((first ? u : u - share) / (first ? share : 1 - share), kJustUnderOne);
    return first;
}

/// The point `turns` of the way around a circle about +Z.
inline Vec3s on_circle(Floats turns, Floats radius, Floats z) {
    const Floats x = (turns - 0.5f) * (kPi / 2);
    const Floats x2 = x * x;
    const Floats sine = x * (1 - x2 * (1.0f / 6 - x2 * (1.0f / 120 - x2 * (1.0f / 5040 - x2 / 362880))));
    const Floats cosine = 1 - x2 * (0.5f - x2 * (1.0f / 24 - x2 * (1.0f / 720 - x2 * (1.0f / 40320))));
    const Floats half_x = 1 - 2 * sine * sine;
    const Floats half_y = 2 * sine * cosine;
    return {(half_x - half_y) * (half_x + half_y) * radius, 2 * half_x * half_y * radius, z};
}

inline Vec3s sample_cosine(Floats u, Floats v) {
    return on_circle(v, sqrt(u), sqrt(1 - u));
}

inline Vec3s sample_visible_normal(const Vec3s& view, Floats alpha, Floats u, Floats v) {
    const Vec3s stretched = normalize({view.x * alpha, view.y * alpha, view.z});
    const Floats drop = u * (1 + stretched.z);
    const Vec3s halfway = on_circle(v, sqrt(max(drop * (2 - drop), 0)), 1 - drop) + stretched;
    return normalize({halfway.x * alpha, halfway.y * alpha, max(halfway.z, 1e-7f)});
}

struct Bases {
    Vec3s x;
    Vec3s y;
    Vec3s z;

    Vec3s to_local(const Vec3s& world) const { return {dot(x, world), dot(y, world), dot(z, world)}; }
    Vec3s to_world(const Vec3s& local) const { return x * local.x + y * local.y + z * local.z; }
};

inline Bases basis_around(const Vec3s& z) {
    const Floats side = z.z >= 0 ? splat(1) : splat(-1);
    const Floats a = -1 / (side + z.z);
    const Floats b = z.x * z.y * a;
    return {{1 + side * z.x * z.x * a, side * b, -side * z.x}, {b, side + z.y * z.y * a, -z.y}, z};
}

}  // namespace dewdrop::trace::wide
