// Blurs each pixel over its own spread, then lays over it what nearer pixels spread onto it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/post/blur.glsl"

// A wider spread is read with gaps between its taps.
const float kMostTapsAlong = 48;
const float kMostTapsAcross = 23;
// A surface is in front of another if it is at less than this share of its distance.
const float kInFront = 0.95;
// Pixels. A narrower spread stays inside its own pixel.
const float kLeastSpread = 0.5;

// The pixels that a spread covers.
float measure_of(vec2 spread) {
    return max(kIsMotion ? 2 * length(spread) : kPi * spread.x * spread.x, 1);
}

// Taps that cover a spread evenly: a row along a streak, or a square of whole pixels around a disc.
struct Taps {
    uint count;
    uint side;
    float stride;   // Pixels.
    float measure;  // Of each.
};

Taps taps_over(vec2 spread) {
    if (length(spread) <= kLeastSpread) return Taps(0u, 1u, 1, 1);
    if (kIsMotion) {
        const float count = min(ceil(2 * measure_of(spread)), kMostTapsAlong);
        return Taps(uint(count), 1u, 1, measure_of(spread) / count);
    }
    const float across = 2 * floor(spread.x + 0.5) + 1, stride = ceil(across / kMostTapsAcross);
    const uint side = uint(ceil(across / stride));
    return Taps(side * side, side, stride, stride * stride);
}

// `jitter` is from 0 to 1.
vec2 tap_offset(vec2 spread, Taps taps, uint tap, vec2 jitter) {
    if (kIsMotion) return spread * (2 * (tap + jitter.x) / taps.count - 1);
    return floor((vec2(tap % taps.side, tap / taps.side) + jitter) * taps.stride) - floor(spread.x + 0.5);
}

// How much of the pixel at an offset a spread covers.
float cover_of(vec2 spread, vec2 offset) {
    return kIsMotion ? step(length(offset), length(spread)) : clamp(spread.x + 0.5 - length(offset), 0, 1);
}

uint index_near(uvec2 pixel, vec2 offset) {
    return pixel_index(parameters.source.size,
                       uvec2(clamp(pixel + 0.5 + offset, vec2(0), parameters.source.size - 0.5)));
}

vec2 widest_around(uvec2 pixel) {
    const ivec2 tile = ivec2(pixel / kBlurTile);
    const ivec2 low = max(tile - kBlurTileReach, 0), high = min(tile + kBlurTileReach, ivec2(tile_counts()) - 1);
    vec2 widest = vec2(0);
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            const vec2 spread = parameters.tiles.at[pixel_index(tile_counts(), uvec2(x, y))];
            const vec2 gap = abs((vec2(x, y) + 0.5) * kBlurTile - (pixel + 0.5)) - 0.5 * kBlurTile;
            if (max(gap.x, gap.y) < length(spread)) widest = wider_of(widest, spread);
        }
    }
    return widest;
}

vec4 own_layer(uvec2 pixel, uint index, float nearest, vec2 jitter) {
    const vec2 spread = spread_at(index);
    const Taps taps = taps_over(spread);
    float weight = 1e-3;
    vec4 sum = weight * parameters.source.texels.at[index];
    for (uint tap = 0u; tap < taps.count; ++tap) {
        const vec2 offset = tap_offset(spread, taps, tap, jitter);
        const uint other = index_near(pixel, offset);
        const float share = cover_of(spread, offset);
        if (share == 0 || distance_at(other) < nearest) continue;
        sum += share * parameters.source.texels.at[other];
        weight += share;
    }
    return sum / weight;
}

void main() {
    const uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, parameters.source.size))) return;
    const uint index = pixel_index(parameters.source.size, pixel);
    const vec2 steps = vec2(0.75487767, 0.56984029);
    const vec2 jitter = fract(vec2(dot(pixel, steps), dot(pixel, steps.yx)) + parameters.sample_number * steps);
    const float nearest = kInFront * distance_at(index);

    const vec2 widest = widest_around(pixel);
    const Taps taps = taps_over(widest);
    vec4 front = vec4(0);
    float cover = 0;
    for (uint tap = 0u; tap < taps.count; ++tap) {
        const vec2 offset = tap_offset(widest, taps, tap, jitter);
        const uint other = index_near(pixel, offset);
        if (distance_at(other) >= nearest) continue;
        const vec2 spread = spread_at(other);
        const float share = cover_of(spread, offset) * taps.measure / measure_of(spread);
        front += share * parameters.source.texels.at[other];
        cover += share;
    }
    parameters.result.at[index] = front / max(cover, 1) + own_layer(pixel, index, nearest, jitter) * max(1 - cover, 0);
}
