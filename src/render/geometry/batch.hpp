#pragma once

#include "render/geometry/mesh_store.hpp"
#include "render/geometry/resident_crowd.hpp"
#include "shading/material_store.hpp"

namespace dewdrop::render {

/// The copies of one mesh with one material, on the device: a Drawable, one part of a crowd's characters, or
/// the blocks of a terrain.
struct Batch {
    std::shared_ptr<const ResidentMesh> mesh;
    std::shared_ptr<const shading::ResidentMaterial> material;
    Draw draw{};  ///< All but its place among the other draws, and its past.
    size_t copies = 0;
    double triangles = 0;  ///< In all, at full detail.

    std::shared_ptr<const Drawable> drawable;
    gpu::Buffer instances;
    ResidentPoses poses;
    Bounds bounds;  ///< In the world; empty for a crowd, which moves.
    std::shared_ptr<const ResidentTerrain> terrain;
};

Batch make_batch(gpu::Device& device, const std::shared_ptr<const Drawable>& drawable,
                 std::shared_ptr<const ResidentMesh> mesh, std::shared_ptr<const shading::ResidentMaterial> material);

/// The crowd must outlive the batch.
Batch make_batch(const ResidentCrowd& crowd, size_t part, std::shared_ptr<const ResidentMesh> mesh,
                 std::shared_ptr<const shading::ResidentMaterial> material);

Batch make_batch(std::shared_ptr<const ResidentTerrain> terrain);

}  // namespace dewdrop::render
