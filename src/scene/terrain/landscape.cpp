#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/mat2x2.hpp>
#include <tbb/parallel_for.h>

#include "core/fail.hpp"
#include "scene/terrain/terrain.hpp"

namespace dewdrop {
namespace {

glm::dvec2 lattice_gradient(const glm::dvec2& point, uint64_t seed) {
    uint64_t bits =
        (uint64_t(int64_t(point.x)) * 0x9e3779b97f4a7c15 ^ uint64_t(int64_t(point.y)) * 0xc2b2ae3d27d4eb4f) +
        seed * 0x165667b19e3779f9;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    return glm::dvec2(int32_t(bits >> 32), int32_t(bits)) * 0x1p-31;
}

/// Gradient noise, with its slopes in y and z.
glm::dvec3 sloped_noise(const glm::dvec2& place, uint64_t seed) {
    const glm::dvec2 cell = glm::floor(place), t = place - cell;
    const glm::dvec2 ease = t * t * t * (t * (6.0 * t - 15.0) + 10.0),
                     ease_slope = 30.0 * t * t * (t - 1.0) * (t - 1.0);
    glm::dvec3 sum(0);
    for (int index = 0; index < 4; ++index) {
        const glm::dvec2 corner(index % 2, index >> 1), gradient = lattice_gradient(cell + corner, seed);
        const glm::dvec2 weight = glm::mix(1.0 - ease, ease, corner), weight_slope = (2.0 * corner - 1.0) * ease_slope;
        const double value = glm::dot(gradient, t - corner);
        sum += glm::dvec3(value, gradient) * (weight.x * weight.y) +
               value * glm::dvec3(0, weight_slope.x * weight.y, weight.x * weight_slope.y);
    }
    return sum;
}

/// Octaves of noise, folded into ridges. Each is weaker where those before it are steep, which leaves smooth slopes and
/// broken tops, as erosion does.
double relief_at(glm::dvec2 place, int octaves, const LandscapeOptions& options) {
    const glm::dmat2 next_octave = 2.0 * glm::dmat2(0.8, 0.6, -0.6, 0.8);
    double height = 0;
    double amplitude = 1;
    glm::dvec2 slope(0);
    for (int octave = 0; octave < octaves; ++octave) {
        const glm::dvec3 noise = sloped_noise(place + 0.37, options.seed * 64 + octave);
        slope += glm::dvec2(noise.y, noise.z) * 0.5;
        const double ridge = 0.3 - 1.6 * std::sqrt(noise.x * noise.x + 1e-4);
        height +=
            amplitude * glm::mix(noise.x, ridge, options.ruggedness) / (octave == 0 ? 1 : 1 + glm::dot(slope, slope));
        amplitude *= glm::mix(0.42, 0.52, options.ruggedness);
        place = next_octave * place;
    }
    return height;
}

}  // namespace

Terrain make_terrain(const LandscapeOptions& options) {
    check_sample_counts(options.samples);
    const double longest = std::max(options.size.x, options.size.y);
    if (!(options.feature_size > longest * 1e-9 && options.ruggedness >= 0 && options.ruggedness <= 1 &&
          options.clearing >= 0 && std::min(options.size.x, options.size.y) > 0)) {
        fail(
            "a landscape needs a size and a feature_size above 0, a ruggedness from 0 to 1, and a clearing of at least "
            "0");
    }
    const glm::dvec2 spacing = options.size / glm::dvec2(options.samples - 1u);
    const int octaves = std::clamp(std::log2(options.feature_size / std::max(spacing.x, spacing.y)), 1.0, 16.0);
    Terrain terrain{options.samples, std::vector<float>(size_t{options.samples.x} * options.samples.y), options.size};
    const auto for_each_sample = [&](const auto& visit) {
        tbb::parallel_for(0u, terrain.samples.y, [&](uint32_t y) {
            for (uint32_t x = 0; x < terrain.samples.x; ++x)
                visit(terrain.heights[size_t{y} * terrain.samples.x + x],
                      glm::dvec2(x, y) * spacing - options.size / 2.0);
        });
    };
    for_each_sample([&](float& height, const glm::dvec2& place) {
        height = relief_at(place / options.feature_size, octaves, options);
    });

    const Bounds relief = bounds_of(terrain);
    for_each_sample([&](float& height, const glm::dvec2& place) {
        const double share = (height - relief.min.y) / std::max(relief.size().y, 1e-30);
        const double wildness = options.clearing > 0
                                    ? glm::smoothstep(0.0, options.feature_size, glm::length(place) - options.clearing)
                                    : 1;
        // Bent so that valleys are broad and peaks are narrow.
        height = glm::mix(options.height.x, options.height.y,
                          wildness * std::pow(std::max(share, 0.0), 1 + 1.5 * options.ruggedness));
    });
    validate(terrain);
    return terrain;
}

}  // namespace dewdrop
