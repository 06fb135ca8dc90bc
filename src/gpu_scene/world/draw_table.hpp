#pragma once

#include <bitset>

#include "gpu_scene/world/close_layers.hpp"

namespace dewdrop::gpu_scene {

constexpr size_t kMostShaders = 64;

/// Draws that follow one another, and what any of them has.
struct DrawSet {
    uint32_t first = 0;  ///< These two count instances, through all the draws.
    uint32_t count = 0;
    uint32_t flags = 0;
    std::bitset<kMostShaders> shaders;

    DrawSet operator+(const DrawSet& next) const {
        return {first, count + next.count, flags | next.flags, shaders | next.shaders};
    }
};

struct SceneShader {
    std::shared_ptr<const Shader> shader;
    bool makes_holes = false;

    bool operator==(const SceneShader&) const = default;
};

/// The value of Draw::shader for a batch, whose shader is added to the list if it is new.
uint32_t number_shader(const Batch& batch, std::vector<SceneShader>& shaders);

/// What the rasteriser's passes need to know about the draws as a whole.
struct DrawSummary {
    Geometry geometry{};
    // In the order of their draws. Each can be drawn by kernels that are built for no more than it has.
    DrawSet builtin;              ///< Opaque, with no shader.
    DrawSet surface_shaded;       ///< Opaque, with a shader that neither moves vertices nor makes holes.
    DrawSet masked_or_displaced;  ///< Opaque, but cut out or moved by a vertex function.
    DrawSet see_through;
    uint64_t builtin_ids = 0;  ///< Triangle ids below this are of `builtin` draws.
    double triangles = 0;      ///< At full detail.

    DrawSet opaque() const { return builtin + surface_shaded + masked_or_displaced; }
    DrawSet all() const { return opaque() + see_through; }

    /// The sets that have something, and that the rasteriser does best to draw apart.
    std::vector<DrawSet> by_raster(bool with_see_through) const {
        std::vector<DrawSet> sets{builtin + surface_shaded, masked_or_displaced,
                                  with_see_through ? see_through : DrawSet()};
        std::erase_if(sets, [](const DrawSet& set) { return set.count == 0; });
        return sets;
    }
};

/// A world's batches and terrain as the rasteriser's list of draws.
struct DrawTable {
    DrawSummary summary;
    std::vector<SceneShader> shaders;  ///< Draw::shader counts from 1 in this list.
    gpu::Buffer draws;
    std::vector<const Batch*> points_and_lines;  ///< They are not among the draws.
};

/// `layerings` are those of `drawables`. `terrain` may be null.
DrawTable make_draw_table(gpu::Device& device, std::span<const Batch> drawables, std::span<const Layering> layerings,
                          const ResidentTerrain* terrain, std::span<const Batch> crowds);

}  // namespace dewdrop::gpu_scene
