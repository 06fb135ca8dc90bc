#include "scene/stage/rest_drawables.hpp"

namespace dewdrop {

DrawableList drawables_at_rest(const Model& model, bool with_hidden_nodes) {
    ModelPose pose = rest_pose(model);
    for (NodePose& node : pose) node.visible |= with_hidden_nodes;
    return drawables_in_pose(model, pose, node_matrices(model, pose));
}

DrawableList drawables_in_pose(const Model& model, const ModelPose& nodes, std::span<const glm::dmat4> matrices) {
    const std::vector<bool> shown = shown_nodes(model, nodes);
    DrawableList drawables;
    for (size_t index = 0; index < model.nodes.size(); ++index) {
        if (!shown[index] || model.nodes[index].parts.empty()) continue;
        const Node& node = model.nodes[index];
        const auto pose = std::make_shared<Pose>(Pose{nodes[index].morph_weights});
        if (node.skin) {
            const auto& [joints, inverse_binds] = model.skins[*node.skin];
            for (size_t i = 0; i < joints.size(); ++i) {
                pose->joints.emplace_back(glm::dmat4x3(matrices[joints[i]] * glm::dmat4(inverse_binds[i])));
            }
        }
        for (const Part& part : node.parts) {
            const bool is_skinned = node.skin && part.mesh->influences_per_vertex > 0;
            Drawable drawable{part.mesh, part.material};
            if (is_skinned || !part.mesh->morph_targets.empty()) drawable.pose = pose;
            // Only its joints place a skinned mesh.
            const glm::dmat4 matrix = is_skinned ? glm::dmat4(1) : matrices[index];
            if (node.instances.empty()) drawable.transforms.emplace_back(matrix);
            for (const Transform& instance : node.instances)
                drawable.transforms.emplace_back(matrix * instance.matrix());
            drawables.push_back(std::make_shared<const Drawable>(std::move(drawable)));
        }
    }
    return drawables;
}

}  // namespace dewdrop
