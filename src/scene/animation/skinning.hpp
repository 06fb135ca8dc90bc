// From a model's posed nodes to what its meshes are drawn with. `matrices` are those of node_matrices().
#pragma once

#include <span>
#include <vector>

#include <dewdrop/model.hpp>
#include <dewdrop/snapshot.hpp>

#include "scene/animation/clips.hpp"

namespace dewdrop {

/// Then only its joints place it, and not its node.
inline bool is_skinned(const Node& node, const Part& part) {
    return node.skin && part.mesh->influences_per_vertex > 0;
}

/// The space that a node's skinned parts are posed in, as a matrix from there to the model. It holds any mirroring,
/// since the winding of triangles follows a drawable's transforms and not its joints.
inline glm::dmat4 skin_space_of(const Model& model, size_t node, std::span<const glm::dmat4> matrices) {
    glm::dmat4 space(1);
    if (const std::optional<uint32_t> skin = model.nodes[node].skin) {
        const auto& [joints, inverse_binds] = model.skins[*skin];
        if (glm::determinant(matrices[joints[0]] * glm::dmat4(inverse_binds[0])) < 0) space[0][0] = -1;
    }
    return space;
}

/// For a node's parts. Its joints lead to `skin_space`.
inline Pose mesh_pose_of(const Model& model, size_t node, const ModelPose& pose, std::span<const glm::dmat4> matrices,
                         const glm::dmat4& skin_space) {
    Pose result{pose[node].morph_weights};
    if (const std::optional<uint32_t> skin = model.nodes[node].skin) {
        const auto& [joints, inverse_binds] = model.skins[*skin];
        const glm::dmat4 from_model = glm::inverse(skin_space);
        result.joints.reserve(joints.size());
        for (size_t i = 0; i < joints.size(); ++i)
            result.joints.emplace_back(glm::dmat4x3(from_model * matrices[joints[i]] * glm::dmat4(inverse_binds[i])));
    }
    return result;
}

/// Calls `visit(matrix)` for each instance of a part, with the matrix from its posed mesh to the model.
template <typename Visit>
void for_each_instance(const Node& node, const Part& part, const glm::dmat4& node_matrix, const glm::dmat4& skin_space,
                       const Visit& visit) {
    const bool skinned = is_skinned(node, part);
    if (node.instances.empty()) visit(skinned ? skin_space : node_matrix);
    for (const Transform& instance : node.instances)
        visit(skinned ? instance.matrix() * skin_space : node_matrix * instance.matrix());
}

}  // namespace dewdrop
