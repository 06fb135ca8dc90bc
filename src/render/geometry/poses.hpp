#pragma once

#include <span>

#include <dewdrop/snapshot.hpp>

#include "gpu/device.hpp"
#include "render/geometry/geometry.h"
#include "scene/clusters/cluster_mesh.hpp"

namespace dewdrop::render {

/// Poses with equal numbers of joints and of morph weights, on the device.
struct ResidentPoses {
    ResidentPoses() = default;
    ResidentPoses(gpu::Device& device, std::span<const Pose* const> poses);

    /// Leaves out the joints or the morph weights that a mesh has no use for.
    PoseFrames frames_for(const Mesh& mesh) const;

    gpu::Buffer rows;
    gpu::Buffer positions;
    gpu::Buffer normals;
    uint32_t joint_count = 0;
    uint32_t morph_count = 0;
    float stretch = 1;  ///< The most that any joint enlarges anything.
};

/// Bounds a mesh in any pose without visiting its vertices.
class PoseBounds {
public:
    PoseBounds() = default;
    PoseBounds(const Mesh& mesh, const ClusterMesh& clustered, const Bounds& at_rest);

    /// Throws if the pose does not fit the mesh.
    Bounds in(const Pose& pose) const;

private:
    size_t vertex_count_ = 0;
    Bounds at_rest_;
    std::vector<Bounds> by_joint_;   ///< Around the vertices that each joint moves.
    std::vector<Bounds> by_target_;  ///< Around each morph target's offsets.
};

}  // namespace dewdrop::render
