#pragma once

#include <memory>
#include <span>
#include <vector>

#include <dewdrop/mesh.hpp>

#include "core/source_cache.hpp"
#include "gpu_scene/resources/poses.hpp"

namespace dewdrop::gpu_scene {

/// A mesh on the device. Its vertex attributes serve both rasterising and rays; only rasterising needs its meshlets.
struct ResidentMesh {
    GpuMesh record{};
    PoseBounds bounds;  ///< In the mesh's own space.
    std::vector<gpu::Buffer> buffers;
    std::shared_ptr<const ResidentMesh> attributes;  ///< Set in one with meshlets: the same mesh without them.
};

struct MeshRequest {
    std::shared_ptr<const Mesh> mesh;
    std::optional<Seams> meshlets;  ///< Unset for none.
};

/// Puts meshes on a device, and cuts them into meshlets, once each.
class MeshStore {
public:
    explicit MeshStore(gpu::Device& device) : device_(device) {}

    /// One result for each request. Those that are new are prepared in parallel. Throws for a mesh that is not valid.
    std::vector<std::shared_ptr<const ResidentMesh>> get(std::span<const MeshRequest> requests);
    void sweep(bool is_memory_short) { meshes_.sweep(is_memory_short); }

private:
    using Key = std::pair<const Mesh*, std::optional<Seams>>;

    gpu::Device& device_;
    SourceCache<Key, ResidentMesh> meshes_;
};

}  // namespace dewdrop::gpu_scene
