// Random numbers, and the directions and points made from them.
#ifndef DEWDROP_TRACE_TRANSPORT_SAMPLING_H
#define DEWDROP_TRACE_TRANSPORT_SAMPLING_H

#include "trace/portable.h"

SHARED_BEGIN(dewdrop::trace)

/// Chris Wellons's lowbias32.
SHARED_FUNCTION uint hash_bits(uint bits) {
    bits = (bits ^ (bits >> 16U)) * 0x7feb352dU;
    bits = (bits ^ (bits >> 15U)) * 0x846ca68bU;
    return bits ^ (bits >> 16U);
}

SHARED_FUNCTION uint hash_pair(uint first, uint second) {
    return hash_bits(first + second * 0x9e3779b9U);
}

SHARED_FUNCTION float unit_float(uint bits) {
    return float(int(bits >> 8U)) * (1.0f / 16777216.0f);
}

/// One sample of a sequence that belongs to a pixel, a vertex or a pass of photons.
struct Sampler {
    uint seed;
    uint reversed_index;
};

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

/// A number that is as good as independent for each `key`, and the same whenever it is asked for.
SHARED_FUNCTION uint sample_key(Sampler source, uint key) {
    return hash_pair(hash_bits(source.seed ^ source.reversed_index), key);
}

/// Chooses between a share of the unit interval and the rest, and stretches what is left of `u` back over it.
SHARED_FUNCTION bool choose_first(INOUT(float) u, float share) {
    bool first = u < share;
    u = min((first ? u : u - share) / (first ? share : 1.0f - share), kJustUnderOne);
    return first;
}

/// The point `turns` of the way around the unit circle from (-1, 0): a series for a quarter of the angle, doubled
/// twice.
SHARED_FUNCTION vec2 unit_circle(float turns) {
    float x = (turns - 0.5f) * (kPi / 2.0f);
    float x2 = x * x;
    float sine = x * (1.0f - x2 * (1.0f / 6.0f - x2 * (1.0f / 120.0f - x2 * (1.0f / 5040.0f - x2 / 362880.0f))));
    float cosine = 1.0f - x2 * (0.5f - x2 * (1.0f / 24.0f - x2 * (1.0f / 720.0f - x2 * (1.0f / 40320.0f))));
    vec2 halfway = vec2(1.0f - 2.0f * sine * sine, 2.0f * sine * cosine);
    return vec2((halfway.x - halfway.y) * (halfway.x + halfway.y), 2.0f * halfway.x * halfway.y);
}

SHARED_FUNCTION vec2 sample_disc(vec2 u) {
    return unit_circle(u.y) * sqrt(u.x);
}

/// About +Z, with density z / pi.
SHARED_FUNCTION vec3 sample_cosine(vec2 u) {
    return vec3(sample_disc(u), sqrt(1.0f - u.x));
}

/// Evenly within a cone about +Z whose `height` is one less the cosine of its half angle; 2 is the whole sphere.
SHARED_FUNCTION vec3 sample_cone(vec2 u, float height) {
    float drop = u.x * height;
    return vec3(unit_circle(u.y) * root_or_zero(drop * (2.0f - drop)), 1.0f - drop);
}

/// The weights of a triangle's second and third vertices, evenly over its area (Heitz 2019).
SHARED_FUNCTION vec2 sample_triangle(vec2 u) {
    float shared_part = 0.5f * min(u.x, u.y);
    return u - shared_part;
}

/// A facet normal of a GGX surface, in proportion to how much of it `view` sees (Dupuy and Benyoub 2023).
SHARED_FUNCTION vec3 sample_visible_normal(vec3 view, float alpha, vec2 u) {
    vec3 stretched = normalize(vec3(vec2(view) * alpha, view.z));
    vec3 halfway = sample_cone(u, 1.0f + stretched.z) + stretched;
    return normalize(vec3(vec2(halfway) * alpha, max(halfway.z, 1e-7f)));
}

/// Columns that are at right angles, the last being the unit vector `z` (Duff and others 2017).
SHARED_FUNCTION mat3 basis_around(vec3 z) {
    float side = z.z >= 0.0f ? 1.0f : -1.0f;
    float a = -1.0f / (side + z.z);
    float b = z.x * z.y * a;
    return mat3(vec3(1.0f + side * z.x * z.x * a, side * b, -side * z.x), vec3(b, side + z.y * z.y * a, -z.y), z);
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

/// The power heuristic's weight for the strategy whose density is `own`, which is above 0.
SHARED_FUNCTION float power_heuristic(float own, float other) {
    return 1.0f / (1.0f + square(other / own));
}

SHARED_END

#endif
