#include "sim/dynamics/pieces.hpp"

#include "core/fail.hpp"
#include "scene/animation/deform.hpp"
#include "sim/actor.hpp"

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
        Pose bend{pose[index].morph_weights};
        if (node.skin) {
            const auto& [joints, inverse_binds] = model.skins[*node.skin];
            for (size_t i = 0; i < joints.size(); ++i)
                bend.joints.emplace_back(glm::dmat4x3(matrices[joints[i]] * glm::dmat4(inverse_binds[i])));
        }
        for (const Part& part : node.parts) {
            if (part.mesh->indices.empty()) continue;
            const glm::dmat4 place = is_skinned(node, part) ? space : space * matrices[index];
            const std::vector<glm::vec3> bent = deform_positions(*part.mesh, bend);
            for (const Transform& instance : node.instances.empty() ? std::vector<Transform>(1) : node.instances) {
                const glm::dmat4 matrix = place * instance.matrix();
                Piece& piece = pieces.emplace_back(Piece{index, part, bent});
                for (glm::vec3& position : piece.positions) position = matrix * glm::dvec4(position, 1);
            }
        }
    }
    return pieces;
}

void JoinedPieces::add(const Piece& piece) {
    for (const uint32_t index : piece.part.mesh->indices) indices.push_back(positions.size() + index);
    positions.insert(positions.end(), piece.positions.begin(), piece.positions.end());
}

}  // namespace dewdrop
