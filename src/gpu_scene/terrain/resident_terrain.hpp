#pragma once

#include <dewdrop/bounds.hpp>
#include <dewdrop/terrain.hpp>

#include "gpu_scene/geometry.h"
#include "shading/material_store.hpp"

namespace dewdrop::gpu_scene {

/// A terrain on the device: its heights, the bounds and errors of its patches, and its layers.
class ResidentTerrain {
public:
    /// Throws if the terrain is not valid.
    ResidentTerrain(gpu::Device& device, shading::MaterialStore& materials, const Terrain& terrain);

    const Bounds& bounds() const { return bounds_; }
    const GpuHeights& heights() const { return heights_; }

    /// With a copy for each block of patches.
    const Draw& draw() const { return draw_; }
    size_t block_count() const { return block_count_; }

private:
    std::vector<GpuTerrainLayer> upload_layers(const Terrain& terrain, shading::MaterialStore& materials);

    std::vector<gpu::Buffer> buffers_;
    std::vector<std::shared_ptr<const shading::ResidentMaterial>> materials_;
    std::vector<std::shared_ptr<const gpu::TextureSlot>> masks_;
    Bounds bounds_;
    GpuHeights heights_{};
    Draw draw_{};
    size_t block_count_ = 0;
};

}  // namespace dewdrop::gpu_scene
