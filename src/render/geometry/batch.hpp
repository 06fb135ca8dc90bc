#pragma once

#include "render/geometry/mesh_store.hpp"
#include "render/geometry/resident_crowd.hpp"
#include "render/shaders/shader_store.hpp"

namespace dewdrop::render {

/// A Part on the device.
struct ResidentPart {
    std::shared_ptr<const ResidentMesh> mesh;
    std::shared_ptr<const shading::ResidentMaterial> material;
    std::shared_ptr<const ResidentBinding> binding;  ///< Null without a shader.
};

/// The copies of one mesh with one material, on the device: a Drawable, one part of a crowd's characters, or
/// the blocks of a terrain.
struct Batch {
    ResidentPart part;
    Draw draw{};  ///< All but its place among the other draws, and its past.
    size_t copies = 0;
    double triangles = 0;  ///< In all, at full detail.

    std::shared_ptr<const Drawable> drawable;
    gpu::Buffer instances;
    ResidentPoses poses;
    Bounds bounds;  ///< In the world; empty for a crowd, which moves.
    std::shared_ptr<const ResidentTerrain> terrain;

    double max_displacement() const { return part.binding ? part.binding->max_displacement : 0; }

    /// Whether it has a shader that reads something, and can change its shadow with it.
    bool is_shaped_by(bool ShaderCode::*reads) const {
        return part.binding && (draw.flags & (kDrawDisplaced | kDrawMayHaveHoles)) != 0 &&
               *part.binding->material->shader->code.*reads;
    }
};

using Batches = std::vector<std::shared_ptr<const Batch>>;

Batch make_batch(gpu::Device& device, const std::shared_ptr<const Drawable>& drawable, ResidentPart part);

/// The crowd must outlive the batch.
Batch make_batch(const ResidentCrowd& crowd, size_t index, ResidentPart part);

Batch make_batch(std::shared_ptr<const ResidentTerrain> terrain);

}  // namespace dewdrop::render
