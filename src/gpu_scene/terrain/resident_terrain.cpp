#include "gpu_scene/terrain/resident_terrain.hpp"

#include <algorithm>
#include <utility>

#include <tbb/parallel_for.h>

#include "scene/terrain/terrain.hpp"

namespace dewdrop::gpu_scene {
namespace {

static_assert(sizeof(GpuTerrainLayer) % 16 == 0 && kPatchVertices <= kMeshletVertices &&
              kPatchTriangles <= 1 << kTriangleBits);
static_assert((Terrain::kMaxSamples - 1) >> kPatchShift == 1 << (kMostTerrainLevels - 1));

float sample_at(const Terrain& terrain, uvec2 place) {
    const uvec2 inside = min(place, terrain.samples - 1u);
    return terrain.heights[size_t{inside.y} * terrain.samples.x + inside.x];
}

/// The lowest and highest of `range_at` in squares of `side`, which start every `step`.
template <typename RangeAt>
std::vector<vec2> ranges_over_squares(uvec2 count, uint32_t step, uint32_t side, const RangeAt& range_at) {
    std::vector<vec2> ranges(size_t{count.x} * count.y, vec2(INFINITY, -INFINITY));
    tbb::parallel_for(0u, count.y, [&](uint32_t row) {
        for (uint32_t column = 0; column < count.x; ++column) {
            vec2& range = ranges[size_t{row} * count.x + column];
            for (uint32_t y = 0; y < side; ++y) {
                for (uint32_t x = 0; x < side; ++x) {
                    const vec2 part = range_at(uvec2(column, row) * step + uvec2(x, y));
                    range = {std::min(range.x, part.x), std::max(range.y, part.y)};
                }
            }
        }
    });
    return ranges;
}

/// Fills in the levels of `record`, and returns GpuTerrain::ranges.
std::vector<vec2> find_ranges(const Terrain& terrain, GpuTerrain& record) {
    uvec2 count = patches_across(record.heights.last, 0);
    std::vector<vec2> ranges = ranges_over_squares(count, kPatchCells, kPatchCells + 1,
                                                   [&](uvec2 place) { return vec2(sample_at(terrain, place)); });
    while (count != uvec2(1)) {
        const vec2* finer = &ranges[record.first_ranges[record.top_level++]];
        const uvec2 last = std::exchange(count, patches_across(record.heights.last, record.top_level)) - 1u;
        const std::vector<vec2> level = ranges_over_squares(count, 2, 2, [&](uvec2 place) {
            return finer[min(place.y, last.y) * (last.x + 1) + min(place.x, last.x)];
        });
        record.first_ranges[record.top_level] = ranges.size();
        ranges.insert(ranges.end(), level.begin(), level.end());
    }
    record.whole_range = ranges.back();
    return ranges;
}

/// The farthest that a vertex of the level before lies from the triangles of `level`.
float error_added_by(const Terrain& terrain, uint32_t level) {
    const uint32_t step = 1 << (level - 1);
    const uvec2 count = (terrain.samples - 1u) / step + 1u;
    std::vector<float> by_row(count.y);
    tbb::parallel_for(0u, count.y, [&](uint32_t y) {
        for (uint32_t x = 0; x < count.x; ++x) {
            const uvec2 place = uvec2(x, y) * step, odd = uvec2(x, y) % 2u * step;
            by_row[y] =
                std::max(by_row[y], std::abs(sample_at(terrain, place) -
                                             (sample_at(terrain, place - odd) + sample_at(terrain, place + odd)) / 2));
        }
    });
    return std::ranges::max(by_row);
}

void find_errors(const Terrain& terrain, GpuTerrain& record) {
    const float spacing = std::max(record.heights.spacing.x, record.heights.spacing.y);
    float error = 0;
    for (uint32_t level = 1; level <= record.top_level; ++level) {
        error += error_added_by(terrain, level);
        // A cliff can be far off in height, but sideways it moves by at most half a cell.
        const float cell = spacing * (1 << level);
        record.errors[level] = std::max(std::clamp(error, cell * 1e-4f, cell / 2), 2 * record.errors[level - 1]);
    }
}

std::vector<uint32_t> list_blocks(const GpuTerrain& record) {
    std::vector<uint32_t> blocks;
    for (uint32_t level = 0; level <= record.top_level; ++level) {
        const uvec2 count = patches_across(record.heights.last, level + kBlockShift);
        for (uint32_t index = 0; index < count.x * count.y; ++index)
            blocks.push_back(level << 24 | index / count.x << 12 | index % count.x);
    }
    return blocks;
}

}  // namespace

ResidentTerrain::ResidentTerrain(gpu::Device& device, shading::MaterialStore& materials, const Terrain& terrain) {
    validate(terrain);
    const auto upload = [&](const auto& values) { return buffers_.emplace_back(device.upload(values)).address(); };
    const uvec2 last = terrain.samples - 1u;
    heights_ = {upload(terrain.heights), last, terrain.size / glm::dvec2(last)};

    GpuTerrain record{.heights = heights_};
    record.ranges = upload(find_ranges(terrain, record));
    find_errors(terrain, record);
    const std::vector<uint32_t> blocks = list_blocks(record);
    record.blocks = upload(blocks);
    record.layers = upload(upload_layers(terrain, materials));
    record.layer_count = materials_.size();

    const glm::dvec2 half = terrain.size / 2.0;
    bounds_ = {{-half.x, record.whole_range.x, -half.y}, {half.x, record.whole_range.y, half.y}};
    block_count_ = blocks.size();
    draw_ = {.mesh = {.meshlet_bits = 2 * kBlockShift},
             .flags = kDrawTerrain,
             .terrain = upload(std::span(&record, 1)),
             .object_id = terrain.object_id};
    for (const auto& material : materials_) draw_.flags |= material->flags & (1 << kColorMap | 1 << kNormalMap);
}

std::vector<GpuTerrainLayer> ResidentTerrain::upload_layers(const Terrain& terrain, shading::MaterialStore& materials) {
    std::vector<GpuTerrainLayer> layers;
    for (const TerrainLayer& layer : layers_of(terrain)) {
        layers.push_back({.material = materials_.emplace_back(materials.get(layer.material))->record.address(),
                          .tiles_per_metre = 1 / layer.tile,
                          .height = {layer.height.low, layer.height.high, layer.height.fade},
                          .mask_channel = layer.mask ? layer.mask_channel : UINT32_MAX,
                          .slope = {layer.slope.low, layer.slope.high, layer.slope.fade}});
        if (layer.mask)
            layers.back().mask =
                masks_.emplace_back(materials.bind({layer.mask, Wrap::clamp, Wrap::clamp}, TexelKind::data))->index();
    }
    return layers;
}

}  // namespace dewdrop::gpu_scene
