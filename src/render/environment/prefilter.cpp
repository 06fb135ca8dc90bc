#include "render/environment/prefilter.hpp"

#include <algorithm>

#include <glm/gtc/constants.hpp>
#include <tbb/parallel_for.h>

#include "render/environment/environment.h"
#include "scene/lighting/equirect.hpp"

namespace dewdrop::render {
namespace {

/// A direction of a GGX lobe around +Z, for a viewer along its axis.
struct LobeTap {
    vec3 direction;
    float weight;
    const Panorama* source;  ///< The mipmap whose texels are about as large as the gaps between taps.
};

std::vector<LobeTap> lobe_taps(float alpha, uint32_t count, const std::vector<Panorama>& chain) {
    constexpr float golden_angle = 2.39996323f;
    std::vector<LobeTap> taps;
    float total = 0;
    for (uint32_t index = 0; index < count; ++index) {
        // Only halfway vectors within 45 degrees reflect above the horizon.
        const float covered = 1 / (1 + alpha * alpha);
        const float share = covered * (index + 0.5f) / count;
        const float tangent = alpha * std::sqrt(share / (1 - share));
        const float polar = 2 * std::atan(tangent);
        const float root = alpha * (1 + tangent * tangent) / (alpha * alpha + tangent * tangent);
        const float solid_angle = covered * 4 * glm::pi<float>() / (root * root * count);
        const auto fitting = std::ranges::find_if(chain.begin(), chain.end() - 1, [&](const Panorama& level) {
            return 2 * level.solid_angle(level.height() / 2) >= solid_angle;
        });
        const float azimuth = golden_angle * index;
        taps.push_back({{std::sin(polar) * vec2(std::cos(azimuth), std::sin(azimuth)), std::cos(polar)},
                        std::cos(polar),
                        &*fitting});
        total += taps.back().weight;
    }
    for (LobeTap& tap : taps) tap.weight /= total;
    return taps;
}

/// Four floats in one register, which glm's vectors are not.
using Texel = float __attribute__((vector_size(sizeof(vec4))));

Texel load(const vec4& texel) {
    return Texel{texel.x, texel.y, texel.z, texel.w};
}

/// The texels of a row differ only by a turn about Y, so each tap is placed once and then slid along the row.
void blur_row(Panorama& target, uint32_t y, const std::vector<LobeTap>& taps) {
    const vec3 axis = target.direction(0, y);
    const vec3 east = glm::normalize(glm::cross(axis, vec3(0, 1, 0)));
    const mat3 frame(east, glm::cross(axis, east), axis);
    std::array<Texel, kFirstRoughWidth> sums{};
    for (const LobeTap& tap : taps) {
        const Panorama& source = *tap.source;
        const vec2 start = equirect_uv(frame * tap.direction) * vec2(source.width, source.height()) - 0.5f;
        const float row = std::clamp<float>(start.y, 0, source.height() - 1);
        const auto upper = uint32_t(row);
        const uint32_t lower = std::min(upper + 1, source.height() - 1);
        const vec2 row_weights = tap.weight * vec2(1 - (row - upper), row - upper);
        const vec4 *above = &source.at(0, upper), *below = &source.at(0, lower);
        const auto column_at = [&, last = source.width - 1](uint32_t x) {
            return load(above[x & last]) * row_weights.x + load(below[x & last]) * row_weights.y;
        };
        const float step = float(source.width) / target.width;
        for (uint32_t x = 0; x < target.width; ++x) {
            const float column = start.x + source.width + step * x;
            const auto left = int(column);
            const float right_share = column - float(left);
            sums[x] += column_at(left) * (1 - right_share) + column_at(left + 1) * right_share;
        }
    }
    for (uint32_t x = 0; x < target.width; ++x) target.at(x, y) = {sums[x][0], sums[x][1], sums[x][2], sums[x][3]};
}

}  // namespace

std::array<glm::vec3, 9> irradiance_harmonics(const Panorama& radiance) {
    // Each is the cosine lobe's share of its band (1, 2/3, 1/4) over the mean square of its polynomial on the sphere.
    constexpr std::array factors{1.0, 2.0, 2.0, 2.0, 15.0 / 4, 15.0 / 4, 15.0 / 4, 15.0 / 16, 5.0 / 16};
    std::array<glm::dvec3, 9> sums{};
    for (uint32_t y = 0; y < radiance.height(); ++y) {
        const double share = radiance.solid_angle(y) / (4 * glm::pi<double>());
        for (uint32_t x = 0; x < radiance.width; ++x) {
            const glm::dvec3 n = radiance.direction(x, y);
            const std::array basis{
                1.0, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.z * n.x, n.x * n.x - n.z * n.z, 3 * n.y * n.y - 1};
            for (size_t term = 0; term < basis.size(); ++term)
                sums[term] += glm::dvec3(radiance.at(x, y)) * (basis[term] * factors[term] * share);
        }
    }
    std::array<glm::vec3, 9> harmonics;
    std::ranges::copy(sums, harmonics.begin());
    return harmonics;
}

std::vector<Panorama> reflection_levels(Panorama radiance) {
    constexpr std::array<uint32_t, kRoughLevels> tap_counts{48, 128, 384, 1024, 1024};
    std::vector<Panorama> chain = mip_chain(std::move(radiance), kFirstRoughWidth >> (kRoughLevels - 1));
    std::vector<Panorama> rough;
    for (uint32_t level = 0; level < kRoughLevels; ++level) {
        const float roughness = std::pow((level + 1.0f) / kRoughLevels, kRoughnessExponent);
        const std::vector<LobeTap> taps = lobe_taps(roughness * roughness, tap_counts[level], chain);
        Panorama& target = rough.emplace_back(kFirstRoughWidth >> level);
        tbb::parallel_for(0u, target.height(), [&](uint32_t y) { blur_row(target, y, taps); });
    }
    std::ranges::move(rough, chain.end() - kRoughLevels);
    return chain;
}

}  // namespace dewdrop::render
