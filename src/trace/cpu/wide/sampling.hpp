#pragma once

#include "trace/cpu/wide/generic.hpp"

namespace dewdrop::trace::wide {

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

template <int Dimensions>
std::array<Floats, Dimensions> sample_set(Uvec4View sobol, const Sampler& source, Words set) {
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

}  // namespace dewdrop::trace::wide
