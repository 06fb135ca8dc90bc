// One level of an edge-avoiding a-trous filter (Dammertz and others 2010) over the gathered light.
//
// The first levels heed only the surfaces: weights from very noisy light would lose energy. Later ones also stop where
// the light changes by more than its noise explains, as SVGF does. They judge opposite taps together, by how far the
// light bends between them, so an even gradient does not stop them.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/gi/sites.glsl"

const uint kLitChannels = 4u;  // The slope follows the first.

// Taps are weighed down as the squared bend passes this many variances.
const vec4 kAllowedVariances = vec4(4, 4, 2, 2);
// Bounced light comes in rare bright rays, so its variance needs a wider patch to be known.
const uvec4 kFirstGuidedLevels = uvec4(2, 2, 1, 1);

// How many levels a channel takes. Each doubles the width of the blur.
vec4 levels_for(const SitePoint site) {
    const float pixels_per_radian =
        is_parallel(parameters.view) ? parameters.view.size.y : 1 / parameters.view.pixel_size;
    // What a lobe reflects is blurred anyway, by about this many sites.
    const float lobe = log2(max(0.25 * site.roughness * site.roughness * pixels_per_radian, 1));
    const float widest = kMostFilterLevels - parameters.sites.levels_saved;
    const float sharpest = 1.5 - 0.5 * log2(float(parameters.sites.rounds)) - 0.5 * parameters.sites.levels_saved;
    vec4 levels;
    levels[kIndirectDiffuse] = widest;
    levels[kDirectDiffuse] = widest - 1.5;
    levels[kIndirectSpecular] = min(lobe + sharpest, widest);
    levels[kDirectSpecular] = min(lobe + sharpest - 1, widest - 1.5);
    return levels;
}

struct Tap {
    vec4 values[kGatherChannels];
    vec4 weights;
    vec4 brightness;
    vec4 variance;
};

Tap load_tap(ivec2 site, vec4 weights) {
    Tap tap;
    [[unroll]] for (uint channel = 0u; channel < kLitChannels; ++channel) {
        tap.values[channel] = weights[channel] > 0 ? load_channel(site, channel) : vec4(0);
        tap.brightness[channel] = dot(tap.values[channel].rgb, vec3(1.0 / 3));
        tap.variance[channel] = tap.values[channel].w;
    }
    tap.weights = weights * vec4(greaterThan(tap.variance, vec4(0)));
    tap.values[kDiffuseSlope] = tap.weights[kIndirectDiffuse] > 0 ? load_channel(site, kDiffuseSlope) : vec4(0);
    return tap;
}

Tap load_neighbor(const SitePoint point, ivec2 site, vec4 strengths) {
    return load_tap(site, is_site(site) ? strengths * site_likeness(point, load_site(site)).xyxy : vec4(0));
}

vec4 agreement(const Tap middle, const Tap one, const Tap other) {
    const vec4 share = one.weights / max(one.weights + other.weights, 1e-30);
    const vec4 bend = mix(other.brightness, one.brightness, share) - middle.brightness;
    const vec4 variance = middle.variance + one.variance * share * share + other.variance * (1 - share) * (1 - share);
    return exp(-min(bend * bend / (kAllowedVariances * variance + kLeastVariance), 50));
}

void main() {
    uvec2 site;
    uint index;
    if (!find_pixel(parameters.sites.size, site, index)) return;
    const SitePoint point = load_site(ivec2(site));
    if (point.distance_ahead == 0) return;
    const uint level = parameters.sites.level;
    Tap middle = load_tap(ivec2(site), vec4(1));
    const vec4 strengths = middle.weights * clamp(levels_for(point) - level, 0, 1);

    vec4 sums[kGatherChannels] = middle.values;
    vec4 totals = vec4(1), squares = vec4(1);
    [[dont_unroll]] for (int pair = 0; pair < 4; ++pair) {
        const ivec2 step = ivec2(pair < 3 ? 1 : 0, pair < 3 ? pair - 1 : 1);
        const vec4 kernel = strengths * (step.x != 0 && step.y != 0 ? 0.25 : 0.5);
        Tap one = load_neighbor(point, ivec2(site) + (step << level), kernel);
        Tap other = load_neighbor(point, ivec2(site) - (step << level), kernel);
        const vec4 kept = mix(agreement(middle, one, other), vec4(1), lessThan(uvec4(level), kFirstGuidedLevels));
        one.weights *= kept;
        other.weights *= kept;
        [[unroll]] for (uint channel = 0u; channel < kGatherChannels; ++channel) {
            sums[channel] += one.weights[channel % kLitChannels] * one.values[channel] +
                             other.weights[channel % kLitChannels] * other.values[channel];
        }
        totals += one.weights + other.weights;
        squares += one.weights * one.weights + other.weights * other.weights;
    }

    // Taps share probes and overlap, so the variance falls less than it would for independent ones.
    const vec4 narrowing = pow(squares / (totals * totals), vec4(min(0.26 + 0.22 * level, 0.7)));
    [[unroll]] for (uint channel = 0u; channel < kGatherChannels; ++channel) {
        vec4 mean = sums[channel] / totals[channel % kLitChannels];
        if (channel < kLitChannels && mean.w > 0)
            mean.w = max(mean.w * narrowing[channel % kLitChannels], kLeastVariance);
        parameters.sites.filtered.at[kGatherChannels * index + channel] = mean;
    }
}
