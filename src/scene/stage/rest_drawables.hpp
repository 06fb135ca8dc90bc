#pragma once

#include <dewdrop/model.hpp>
#include <dewdrop/snapshot.hpp>

namespace dewdrop {

/// A valid model with no clip playing: one drawable for each part of each node, in their order.
DrawableList drawables_at_rest(const Model& model, bool with_hidden_nodes = false);

}  // namespace dewdrop
