#pragma once

#include <dewdrop/model.hpp>
#include <dewdrop/snapshot.hpp>

#include "scene/animation/clips.hpp"

namespace dewdrop {

/// A valid model with no clip playing: one drawable for each part of each node, in their order.
DrawableList drawables_at_rest(const Model& model, bool with_hidden_nodes = false);

/// The same in any pose, whose node_matrices() are given.
DrawableList drawables_in_pose(const Model& model, const ModelPose& nodes, std::span<const glm::dmat4> matrices);

}  // namespace dewdrop
