#pragma once

#include <span>

#include <dewdrop/snapshot.hpp>

#include "gpu/device.hpp"
#include "gpu_scene/geometry.h"
#include "scene/meshlets/meshlet_mesh.hpp"

namespace dewdrop::gpu_scene {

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
    /// Around the mesh's triangles, points or lines.
    explicit PoseBounds(const Mesh& mesh);
    /// Around those of all its levels of detail.
    PoseBounds(const Mesh& mesh, const MeshletMesh& meshlet_mesh);

    const Bounds& at_rest() const { return at_rest_; }

    /// These two throw if the pose does not fit the mesh.
    void check(const Pose& pose) const;
    Bounds in(const Pose& pose) const;

private:
    void add_to_joints(const Mesh& mesh, uint32_t vertex, const vec3& position);
    void add_morph_targets(const Mesh& mesh);

    size_t vertex_count_ = 0;
    Bounds at_rest_;
    std::vector<Bounds> by_joint_;   ///< Around the vertices that each joint moves.
    std::vector<Bounds> by_target_;  ///< Around each morph target's offsets.
};

}  // namespace dewdrop::gpu_scene
