#pragma once

#include <memory>
#include <vector>

#include <dewdrop/bounds.hpp>
#include <dewdrop/mesh.hpp>

#include "core/weak_cache.hpp"
#include "render/geometry/poses.hpp"

namespace dewdrop::render {

/// A mesh that is on the device for as long as this lives.
struct ResidentMesh {
    std::shared_ptr<const Mesh> source;
    GpuMesh record{};
    Bounds bounds;  ///< In the mesh's own space.
    PoseBounds pose_bounds;
    std::vector<gpu::Buffer> buffers;
};

struct MeshRequest {
    std::shared_ptr<const Mesh> mesh;
    Seams seams = Seams::welded;

    bool operator<(const MeshRequest& other) const { return std::tie(mesh, seams) < std::tie(other.mesh, other.seams); }
};

/// Cuts meshes into clusters and puts them on a device, once each.
class MeshStore {
public:
    explicit MeshStore(gpu::Device& device) : device_(device) {}

    /// One result for each mesh. Those that are new are prepared in parallel.
    std::vector<std::shared_ptr<const ResidentMesh>> get(const std::vector<MeshRequest>& requests);

private:
    gpu::Device& device_;
    WeakCache<std::pair<const Mesh*, Seams>, ResidentMesh> meshes_;
};

}  // namespace dewdrop::render
