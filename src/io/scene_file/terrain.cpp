#include "scene/terrain/terrain.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "io/image/codecs.hpp"
#include "io/scene_file/sections.hpp"

namespace dewdrop::scene_file {
namespace {

constexpr Range kTerrainSide{0, 1e8, true};
constexpr Range kTerrainHeight{-1e8, 1e8};
constexpr size_t kBlendChannels = 4;

std::optional<glm::uvec2> read_samples(const Value& value) {
    if (!value) return std::nullopt;
    return value.whole(value.vector_or_number<2>({2, Terrain::kMaxSamples}));
}

Terrain read_heights(const Value& table) {
    const Value heightmap = table["heightmap"], noise = table["noise"];
    HeightmapOptions options{.samples = read_samples(table["samples"])};
    if (table["size"]) options.size = table["size"].vector_or_number<2>(kTerrainSide);
    table["height"].read(options.height, kTerrainHeight);
    if (heightmap && noise) noise.fail("give a heightmap or noise, not both");
    if (heightmap)
        return with_context(heightmap.place(), [&, file = heightmap.path()] { return load_terrain(file, options); });
    if (!noise || (noise.is_flag() && !noise.flag())) table.fail("it needs a heightmap, or noise = true");

    LandscapeOptions landscape;
    landscape.samples = options.samples.value_or(landscape.samples);
    landscape.size = options.size.value_or(landscape.size);
    landscape.height = options.height.value_or(glm::dvec2(0, landscape.size.x / 8));
    landscape.feature_size = landscape.size.x / 2.5;
    if (!noise.is_flag()) {
        noise["feature_size"].read(landscape.feature_size, kTerrainSide);
        noise["ruggedness"].read(landscape.ruggedness, kFraction);
        noise["clearing"].read(landscape.clearing, kNotNegative);
        noise["seed"].read(landscape.seed, kNotNegative);
    }
    return with_context(table.place(), [&] { return make_terrain(landscape); });
}

TerrainLayer read_layer(const Value& table, Assets& assets, float height_span) {
    constexpr float usual_slope_fade = 12;
    TerrainLayer layer{std::make_shared<const Material>(read_material(table, assets, {.roughness = 0.9f}))};
    if (layer.material->shader) table["shader"].fail("a terrain cannot run a shader; give the layer textures instead");
    table["tile"].read(layer.tile, kTerrainSide);
    layer.height = read_band(table["height"], kTerrainHeight, height_span / 6);
    layer.slope = read_band(table["slope"], {0, 90}, usual_slope_fade);
    table["height_fade"].read(layer.height.fade, kNotNegative);
    table["slope_fade"].read(layer.slope.fade, kNotNegative);
    // Level ground and sheer cliffs are not the edge of a band.
    if (layer.slope.low == 0) layer.slope.low = Band().low;
    if (layer.slope.high == 90) layer.slope.high = Band().high;
    return layer;
}

/// Grass, with rock where it is steep.
std::vector<TerrainLayer> usual_layers() {
    const auto plain = [](const glm::vec3& color) {
        return std::make_shared<const Material>(Material{.color = {color, 1}, .roughness = 0.9f});
    };
    return {{plain({0.13f, 0.2f, 0.06f})},
            {.material = plain({0.27f, 0.24f, 0.21f}), .slope = {.low = 32, .fade = 20}}};
}

/// A blend map gives each of four layers a weight. As masks, each has its share of itself and those before it. The
/// alpha of an image that has none stands for what the colours leave over.
void apply_blend_maps(const Value& value, Assets& assets, std::vector<TerrainLayer>& layers) {
    const std::vector<Value> paths = value.one_or_more();
    std::vector<float> weight_so_far;
    for (size_t index = 0; index < paths.size(); ++index) {
        if (index * kBlendChannels >= layers.size()) paths[index].fail("there is no [[terrain.layer]] for it to blend");
        const std::shared_ptr<const Bitmap> weights = assets.bitmap(paths[index]);
        if (!weights) return;
        if (index > 0 &&
            glm::uvec2(weights->width, weights->height) != glm::uvec2(layers[0].mask->width, layers[0].mask->height)) {
            paths[index].fail("it must have the size of the first blend map");
        }
        const bool has_alpha = !is_opaque(*weights);
        const auto mask = std::make_shared<Bitmap>(*weights);
        weight_so_far.resize(mask->rgba.size() / kBlendChannels);
        for (size_t byte = 0; byte < mask->rgba.size(); ++byte) {
            float& total = weight_so_far[byte / kBlendChannels];
            const float left_over = index + 1 == paths.size() ? std::max(UINT8_MAX - total, 0.0f) : 0;
            const float weight = byte % kBlendChannels < 3 || has_alpha ? weights->rgba[byte] : left_over;
            total += weight;
            mask->rgba[byte] = std::lround(UINT8_MAX * weight / std::max(total, 1.0f));
        }
        for (size_t layer = index * kBlendChannels; layer < std::min((index + 1) * kBlendChannels, layers.size());
             ++layer) {
            layers[layer].mask = mask;
            layers[layer].mask_channel = layer % kBlendChannels;
        }
    }
}

}  // namespace

Band read_band(const Value& value, const Range& range, float fade) {
    if (!value) return {.fade = fade};
    const glm::vec2 ends = value.vector<2>(range);
    if (ends.x > ends.y) value.fail("the lower end comes first");
    return {ends.x, ends.y, fade};
}

void read_terrain(const Value& table, Assets& assets, Scene& scene) {
    constexpr Range smoothing_passes{0, 100};
    if (!table) return;
    uint32_t passes = 0;
    table["smooth"].read(passes, smoothing_passes);
    table["class"].read(scene.terrain_class);
    table["friction"].read(scene.terrain_friction, kNotNegative);
    const Value material = table["material"], layers = table["layer"], blend_map = table["blend_map"];
    if (material && layers) material.fail("give a material or layers, not both");
    if (layers.items().size() > Terrain::kMaxLayers)
        layers.fail("there are {}, over the limit of {}", layers.items().size(), Terrain::kMaxLayers);

    Terrain terrain = read_heights(table);
    smooth_terrain(terrain, passes);
    const auto height_span = float(bounds_of(terrain).size().y);
    for (const Value& layer : material ? std::vector{material} : layers.items())
        terrain.layers.push_back(read_layer(layer, assets, height_span));
    if (blend_map) apply_blend_maps(blend_map, assets, terrain.layers);
    if (terrain.layers.empty()) terrain.layers = usual_layers();
    scene.terrain = std::make_shared<const Terrain>(std::move(terrain));
}

}  // namespace dewdrop::scene_file
