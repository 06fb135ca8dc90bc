#include "scene/stage/rest_drawables.hpp"

#include "scene/animation/skinning.hpp"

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
        const glm::dmat4 skin_space = skin_space_of(model, index, matrices);
        const auto pose = std::make_shared<const Pose>(mesh_pose_of(model, index, nodes, matrices, skin_space));
        for (const Part& part : node.parts) {
            Drawable drawable{part.mesh, part.material};
            if (is_skinned(node, part) || !part.mesh->morph_targets.empty()) drawable.pose = pose;
            for_each_instance(node, part, matrices[index], skin_space,
                              [&](const glm::dmat4& matrix) { drawable.transforms.emplace_back(matrix); });
            drawables.push_back(std::make_shared<const Drawable>(std::move(drawable)));
        }
    }
    return drawables;
}

}  // namespace dewdrop
