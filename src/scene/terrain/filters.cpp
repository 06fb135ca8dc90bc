#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

#include "core/fail.hpp"
#include "scene/terrain/terrain.hpp"

namespace dewdrop {
namespace {

/// Calls `visit` with the index of a sample and of each of its neighbours.
template <typename Visit>
void for_each_around(const glm::uvec2& samples, uint32_t x, uint32_t y, const Visit& visit) {
    for (uint32_t row = std::max(y, 1u) - 1; row <= std::min(y + 1, samples.y - 1); ++row) {
        for (uint32_t column = std::max(x, 1u) - 1; column <= std::min(x + 1, samples.x - 1); ++column)
            visit(size_t{row} * samples.x + column);
    }
}

/// Of the heights that are known.
float mean_around(const Terrain& terrain, uint32_t x, uint32_t y) {
    double sum = 0;
    int count = 0;
    for_each_around(terrain.samples, x, y, [&](size_t index) {
        if (std::isnan(terrain.heights[index])) return;
        sum += terrain.heights[index];
        ++count;
    });
    return count > 0 ? float(sum / count) : NAN;
}

}  // namespace

void smooth_terrain(Terrain& terrain, uint32_t passes) {
    validate(terrain);
    std::vector<float> smoothed(passes > 0 ? terrain.heights.size() : 0);
    for (uint32_t pass = 0; pass < passes; ++pass) {
        tbb::parallel_for(0u, terrain.samples.y, [&](uint32_t y) {
            for (uint32_t x = 0; x < terrain.samples.x; ++x)
                smoothed[size_t{y} * terrain.samples.x + x] = mean_around(terrain, x, y);
        });
        terrain.heights.swap(smoothed);
    }
}

void fill_voids(Terrain& terrain) {
    constexpr int relaxations = 16;
    const uint32_t width = terrain.samples.x;
    const auto mean_at = [&](size_t index) { return mean_around(terrain, index % width, index / width); };
    // From the rim of each void inward.
    std::vector<uint32_t> order;
    std::vector<bool> is_listed(terrain.heights.size());
    const auto list = [&](size_t index) {
        if (!std::isnan(terrain.heights[index]) || is_listed[index]) return;
        is_listed[index] = true;
        order.push_back(index);
    };
    for (size_t index = 0; index < terrain.heights.size(); ++index) {
        if (std::isnan(terrain.heights[index]) && !std::isnan(mean_at(index))) list(index);
    }
    for (size_t next = 0; next < order.size(); ++next) {  // NOLINT(modernize-loop-convert): the list grows.
        terrain.heights[order[next]] = mean_at(order[next]);
        for_each_around(terrain.samples, order[next] % width, order[next] / width, list);
    }
    if (std::isnan(terrain.heights[0])) fail("every sample is a void");
    for (int pass = 0; pass < relaxations; ++pass) {
        for (const uint32_t index : order) terrain.heights[index] = mean_at(index);
    }
}

}  // namespace dewdrop
