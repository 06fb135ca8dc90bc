#pragma once

#include "gpu_scene/rays/kernels.h"
#include "gpu_scene/shaders/kernel_builds.hpp"
#include "gpu_scene/world/draw_table.hpp"

namespace dewdrop::gpu_scene {

/// A mesh's vertices and its tree in one pose or several, end to end.
struct PosedMesh {
    gpu::Buffer positions;
    gpu::Buffer normals;
    gpu::Buffer tangents;
    gpu::Buffer extras;  ///< From a vertex function.
    gpu::Buffer trees;
    PoseSlots slots{};
};

/// Whether a batch's vertices are anywhere but where its mesh has them.
inline bool is_deformed(const Batch& batch) {
    return (batch.draw.flags & (kDrawPosed | kDrawDisplaced)) != 0;
}

/// Skins, morphs, displaces and refits the meshes of batches on the device. It keeps those whose poses have not
/// changed, unless a vertex function moves them.
class PosedTrees {
public:
    struct Request {
        const Batch* batch;
        const RayMesh* mesh;
        const Blas* shape;
        uint32_t shader;  ///< See RayBatch.
    };

    explicit PosedTrees(gpu::Device& device) : device_(device), builds_(device, {}, true) {}

    /// Submits the work, and gives a result for each request. Crowds must have been placed at `time`. `moment` holds
    /// the Moment for `shaders`.
    std::vector<std::shared_ptr<const PosedMesh>> update(std::span<const Request> requests, double time,
                                                         std::span<const SceneShader> shaders, gpu::Address moment);

private:
    /// The mesh, its pose or its crowd, and the time if that matters.
    using Key = std::tuple<std::shared_ptr<const Mesh>, std::shared_ptr<const void>, double>;

    gpu::Device& device_;
    KernelBuilds builds_;
    std::map<Key, std::shared_ptr<PosedMesh>> known_;
};

}  // namespace dewdrop::gpu_scene
