#pragma once

#include <dewdrop/mesh.hpp>

#include "core/source_cache.hpp"
#include "gpu/device.hpp"

namespace dewdrop::gpu_scene {

/// What rays need of a mesh, beside the attributes of its ResidentMesh.
struct RayMesh {
    gpu::Buffer corners;
    gpu::Buffer positions;
    gpu::Buffer influences;
};

/// A mesh's tree, in the mesh's own space.
struct Blas {
    gpu::Buffer rows;
    gpu::Buffer parents;  ///< Only in one that is for refitting.
    uint32_t depth = 0;
};

struct BlasRequest {
    std::shared_ptr<const Mesh> mesh;
    bool is_for_refitting = false;
};

/// Puts valid meshes on a device for rays, and builds their trees, once each.
class RayMeshStore {
public:
    explicit RayMeshStore(gpu::Device& device) : device_(device) {}

    std::shared_ptr<const RayMesh> get(const std::shared_ptr<const Mesh>& mesh);
    /// One result for each request, which is null if its mesh is. Those that are new are built in parallel.
    std::vector<std::shared_ptr<const Blas>> get(std::span<const BlasRequest> requests);
    void sweep(bool is_memory_short);

private:
    using Key = std::pair<const Mesh*, bool>;

    gpu::Device& device_;
    SourceCache<const Mesh*, RayMesh> meshes_;
    SourceCache<Key, Blas> trees_;
};

}  // namespace dewdrop::gpu_scene
