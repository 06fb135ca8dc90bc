#include "sim/dynamics/pieces.hpp"

#include "core/fail.hpp"
#include "scene/animation/deform.hpp"
#include "scene/animation/skinning.hpp"

namespace dewdrop {

std::vector<Piece> pieces_of(const Model& model, const ModelPose& pose, const glm::dmat4& space) {
    constexpr size_t kMaxTriangles = 50'000'000;
    size_t triangles = 0;
    for (const Node& node : model.nodes) {
        for (const Part& part : node.parts)
            triangles += part.mesh->triangle_count() * std::max<size_t>(node.instances.size(), 1);
    }
    if (triangles > kMaxTriangles)
        fail("its {} triangles are over the limit of {} for physics", triangles, kMaxTriangles);

    const std::vector<glm::dmat4> matrices = node_matrices(model, pose);
    std::vector<Piece> pieces;
    for (size_t index = 0; index < model.nodes.size(); ++index) {
        const Node& node = model.nodes[index];
        const glm::dmat4 skin_space(1);
        const Pose bend = mesh_pose_of(model, index, pose, matrices, skin_space);
        for (const Part& part : node.parts) {
            if (part.mesh->indices.empty()) continue;
            const std::vector<glm::vec3> bent = deform_positions(*part.mesh, bend);
            for_each_instance(node, part, matrices[index], skin_space, [&](const glm::dmat4& to_model) {
                const glm::dmat4 matrix = space * to_model;
                Piece& piece = pieces.emplace_back(Piece{index, part, bent});
                for (glm::vec3& position : piece.positions) position = matrix * glm::dvec4(position, 1);
            });
        }
    }
    return pieces;
}

void JoinedPieces::add(const Piece& piece) {
    for (const uint32_t index : piece.part.mesh->indices) indices.push_back(positions.size() + index);
    positions.insert(positions.end(), piece.positions.begin(), piece.positions.end());
}

}  // namespace dewdrop
