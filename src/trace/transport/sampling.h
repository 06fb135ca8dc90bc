// Random numbers, and the directions and points made from them.
#ifndef DEWDROP_TRACE_TRANSPORT_SAMPLING_H
#define DEWDROP_TRACE_TRANSPORT_SAMPLING_H

#include "accel/portable.h"
#include "shading/real.h"

SHARED_BEGIN(dewdrop::trace)

#ifdef __cplusplus
using namespace shading;
#endif

#include "shading/generic/directions.h"
#include "trace/transport/generic/random.h"

SHARED_FUNCTION float unit_float(uint bits) {
    return float(int(bits >> 8U)) * (1.0f / 16777216.0f);
}

/// A sequence is stratified within runs of this many samples.
const uint kSobolLength = 65536U;

SHARED_FUNCTION Sampler make_sampler(uint seed, uint sequence, uint index) {
    Sampler result = {hash_pair(hash_pair(hash_bits(seed), index / kSobolLength), sequence),
                      reverse_bits(index % kSobolLength)};
    return result;
}

// Permutes so that each bit depends only on those below it, which on reversed bits is an Owen scramble. The constants
// are Nathan Vegdahl's.
#define SCRAMBLE_UPWARD(bits, seed) \
    bits ^= (bits)*0x3d20adeaU;     \
    (bits) += (seed);               \
    (bits) *= ((seed) >> 16U) | 1U; \
    (bits) ^= (bits)*0x05526c56U;   \
    (bits) ^= (bits)*0x53a22864U

const uint kDimensionSeeds[4] = {1U, 0x2c1b3c6dU, 0x297a2d39U, 0x85ebca6bU};

SHARED_FUNCTION vec4 scrambled_point(uvec4 reversed, uint seed);

/// Four dimensions of a shuffled, Owen-scrambled Sobol sequence (Burley 2020). Each `set` is independent of the others.
/// `sobol` holds the reversed points for each value of the reversed index's top byte, then for each of its second.
SHARED_FUNCTION vec4 sample_set(Uvec4View sobol, Sampler source, uint set) {
    uint seed = hash_pair(source.seed, set);
    uint index = source.reversed_index;
    SCRAMBLE_UPWARD(index, seed);
    return scrambled_point(sobol.at[index >> 24U] ^ sobol.at[256U + ((index >> 16U) & 255U)], hash_bits(seed));
}

// The same steps twice, because glm's vectors do not compile to SIMD.
#ifdef __cplusplus
SHARED_FUNCTION vec4 scrambled_point(uvec4 reversed, uint seed) {
    using Words = uint32_t __attribute__((vector_size(16)));
    using Integers = int32_t __attribute__((vector_size(16)));
    using Floats = float __attribute__((vector_size(16)));
    const Words seeds = std::bit_cast<Words>(kDimensionSeeds) * seed;
    auto bits = std::bit_cast<Words>(reversed);
    SCRAMBLE_UPWARD(bits, seeds);
    const Floats point = __builtin_convertvector(Integers(reverse_bits(bits) >> 8U), Floats) * (1.0f / 16777216.0f);
    return {point[0], point[1], point[2], point[3]};
}
#else
SHARED_FUNCTION vec4 scrambled_point(uvec4 reversed, uint seed) {
    uvec4 seeds = seed * uvec4(kDimensionSeeds[0], kDimensionSeeds[1], kDimensionSeeds[2], kDimensionSeeds[3]);
    SCRAMBLE_UPWARD(reversed, seeds);
    return vec4(reverse_bits(reversed) >> 8U) * (1.0f / 16777216.0f);
}
#endif

/// The weights of a triangle's second and third vertices, evenly over its area (Heitz 2019).
SHARED_FUNCTION vec2 sample_triangle(vec2 u) {
    float shared_part = 0.5f * min(u.x, u.y);
    return u - shared_part;
}

/// The interval that holds `u`, of `count` whose bounds rise from 0 to 1 starting at `first`. Stretches `u` over it.
SHARED_FUNCTION uint sample_interval(FloatView bounds, uint first, uint count, INOUT(float) u) {
    uint low = first;
    for (uint left = count; left > 1U; left -= left / 2U) {
        low += bounds.at[low + left / 2U] <= u ? left / 2U : 0U;
    }
    u = min((u - bounds.at[low]) / (bounds.at[low + 1U] - bounds.at[low]), kJustUnderOne);
    return low - first;
}

SHARED_FUNCTION float interval_width(FloatView bounds, uint index) {
    return bounds.at[index + 1U] - bounds.at[index];
}

SHARED_END

#endif
