#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <dewdrop/bounds.hpp>
#include <dewdrop/material.hpp>

namespace dewdrop {

/// Where a layer lies: wholly between the two ends, fading out over `fade` centred on each.
struct Band {
    float low = -std::numeric_limits<float>::max();
    float high = std::numeric_limits<float>::max();
    float fade = 0;
};

/// A material that is tiled over a terrain. Each layer covers those before it, as far as its rules and mask allow.
struct TerrainLayer {
    /// Its colour, roughness, metalness and specular are used, with the colour and normal textures.
    std::shared_ptr<const Material> material;
    float tile = 4;  ///< Metres that one copy of its textures covers.
    Band height;     ///< Metres.
    Band slope;      ///< Degrees from level.
    /// If set, one of its channels is stretched over the terrain, with the top row at -Z, and scales the layer's cover.
    std::shared_ptr<const Bitmap> mask;
    uint32_t mask_channel = 0;  ///< 0 to 3: red, green, blue or alpha.
};

/// A grid of heights, centred on the origin. Each cell is two flat triangles, which meet along the diagonal from its
/// corner at -X, -Z to that at +X, +Z.
struct Terrain {
    static constexpr uint32_t kMaxSamples = 16385;  ///< Along each side.
    static constexpr size_t kMaxLayers = 8;

    glm::uvec2 samples{0};       ///< Along X and Z; at least 2 each.
    std::vector<float> heights;  ///< Metres. Row by row, from the corner at -X, -Z.
    glm::dvec2 size{1};          ///< Metres from the first sample to the last.
    /// The first covers everything, whatever its rules. With none, the ground is a plain Material.
    std::vector<TerrainLayer> layers;
    uint32_t object_id = 1 << 24;  ///< In the id pass; by default, past that of any object.
};

struct HeightmapOptions {
    std::optional<glm::dvec2> size;  ///< Metres. Unset is a metre between samples, or the true size of an SRTM tile.
    /// Metres that the lowest and the highest possible sample stand for: in a float file 0 and 1, and in an SRTM tile
    /// its own lowest and highest. Unset leaves those two as they are, and gives others an eighth of the terrain's
    /// width.
    std::optional<glm::dvec2> height;
    std::optional<glm::uvec2> samples;  ///< Along X and Z, for a raw file that is not square.
};

/// Reads a grey PNG or EXR, raw little-endian samples (.raw of 8 or 16 bits, .r16, or .r32 of floats), or an SRTM .hgt.
/// The top row is at -Z. Voids, and floats that are not finite, are filled from around them. Throws for a file
/// that cannot be read or has over Terrain::kMaxSamples along a side.
Terrain load_terrain(const std::filesystem::path& path, const HeightmapOptions& options = {});

struct LandscapeOptions {
    glm::uvec2 samples{513};    ///< Along X and Z, 2 to Terrain::kMaxSamples.
    glm::dvec2 size{2048};      ///< Metres.
    glm::dvec2 height{0, 300};  ///< Metres, of the lowest and the highest point.
    double feature_size = 900;  ///< Metres between the largest hills.
    double ruggedness = 0.5;    ///< From rolling hills at 0 to sharp ridges at 1.
    double clearing = 0;        ///< Metres from the origin within which the land is level at the lowest height.
    uint64_t seed = 0;
};

/// Procedural hills. More samples give the same land in more detail. Throws for an option that is out of range.
Terrain make_terrain(const LandscapeOptions& options = {});

/// Replaces each height by the mean of itself and its eight neighbours, or those of them that it has, `passes` times.
void smooth_terrain(Terrain& terrain, uint32_t passes = 1);

/// The height in metres of the surface that is drawn, traced and collided with. Outside the terrain, that of its
/// nearest edge. `heights` must match `samples`, which is not checked here.
double height_at(const Terrain& terrain, double x, double z);

/// Visits every sample.
Bounds bounds_of(const Terrain& terrain);

}  // namespace dewdrop
