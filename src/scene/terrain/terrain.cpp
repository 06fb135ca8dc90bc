#include "scene/terrain/terrain.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include "core/fail.hpp"

namespace dewdrop {
namespace {

constexpr double kLargestTerrainLength = 1e9;

void validate_layer(const TerrainLayer& layer, size_t index) {
    if (!layer.material) fail("terrain layer {} needs a material", index);
    if (!(layer.tile > 0 && std::isfinite(layer.tile)))
        fail("terrain layer {} has a tile of {} m; it must be above 0", index, layer.tile);
    for (const Band& band : {layer.height, layer.slope}) {
        if (!(band.low <= band.high && band.fade >= 0))
            fail("terrain layer {} has a band that ends before it starts, or a negative fade", index);
    }
    if (layer.mask_channel > 3)
        fail("terrain layer {} uses channel {} of its mask; the last is 3", index, layer.mask_channel);
}

}  // namespace

void check_sample_counts(const glm::uvec2& samples) {
    if (std::min(samples.x, samples.y) < 2 || std::max(samples.x, samples.y) > Terrain::kMaxSamples) {
        fail("a terrain has {}x{} samples; it needs from 2 to {} each way", samples.x, samples.y, Terrain::kMaxSamples);
    }
}

void validate(const Terrain& terrain) {
    const glm::uvec2 samples = terrain.samples;
    check_sample_counts(samples);
    if (terrain.heights.size() != size_t{samples.x} * samples.y)
        fail("a terrain of {}x{} samples has {} heights", samples.x, samples.y, terrain.heights.size());
    for (const double side : {terrain.size.x, terrain.size.y}) {
        if (!(side > 0 && side < kLargestTerrainLength))
            fail("a terrain's side is {} m; it must be above 0 and below {}", side, kLargestTerrainLength);
    }
    const auto bad =
        std::ranges::find_if(terrain.heights, [](float height) { return !(std::abs(height) < kLargestTerrainLength); });
    if (const size_t index = bad - terrain.heights.begin(); bad != terrain.heights.end()) {
        fail("the terrain's height in column {} of row {} is {}", index % samples.x, index / samples.x, *bad);
    }
    if (terrain.layers.size() > Terrain::kMaxLayers)
        fail("a terrain has {} layers, over the limit of {}", terrain.layers.size(), Terrain::kMaxLayers);
    for (size_t index = 0; index < terrain.layers.size(); ++index) validate_layer(terrain.layers[index], index);
}

std::vector<TerrainLayer> layers_of(const Terrain& terrain) {
    return terrain.layers.empty() ? std::vector<TerrainLayer>{{std::make_shared<const Material>()}} : terrain.layers;
}

Bounds bounds_of(const Terrain& terrain) {
    const auto [lowest, highest] = std::ranges::minmax(terrain.heights);
    const glm::dvec2 half = terrain.size / 2.0;
    return {{-half.x, lowest, -half.y}, {half.x, highest, half.y}};
}

double height_at(const Terrain& terrain, double x, double z) {
    if (std::min(terrain.samples.x, terrain.samples.y) < 2 ||
        terrain.heights.size() != size_t{terrain.samples.x} * terrain.samples.y)
        validate(terrain);
    const glm::dvec2 last = terrain.samples - 1u;
    const glm::dvec2 place = glm::clamp(glm::dvec2(x, z) / terrain.size + 0.5, 0.0, 1.0) * last;
    if (std::isnan(place.x + place.y)) return NAN;
    const glm::dvec2 cell = glm::min(glm::floor(place), last - 1.0), within = place - cell;
    const float* first = &terrain.heights[size_t(cell.y) * terrain.samples.x + size_t(cell.x)];
    const double side = first[within.x > within.y ? 1 : terrain.samples.x];
    return *first + (side - *first) * std::max(within.x, within.y) +
           (first[terrain.samples.x + 1] - side) * std::min(within.x, within.y);
}

glm::vec3 normal_at(const Terrain& terrain, double x, double z, double reach) {
    const glm::dvec2 half = terrain.size / 2.0, place = glm::clamp(glm::dvec2(x, z), -half, half);
    const glm::dvec2 step = glm::max(terrain.size / glm::dvec2(terrain.samples - 1u), reach);
    const glm::dvec2 low = glm::max(place - step, -half), high = glm::min(place + step, half);
    return glm::normalize(
        glm::dvec3((height_at(terrain, low.x, place.y) - height_at(terrain, high.x, place.y)) / (high.x - low.x), 1,
                   (height_at(terrain, place.x, low.y) - height_at(terrain, place.x, high.y)) / (high.y - low.y)));
}

}  // namespace dewdrop
