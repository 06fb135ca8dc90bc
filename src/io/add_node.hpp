#pragma once

#include <cstdint>

#include <dewdrop/model.hpp>

namespace dewdrop {

/// Appends `node`, placed by `matrix`, and returns its index. A matrix with shear, which no one Transform can hold,
/// is split exactly between the node and a new parent.
uint32_t add_node(Model& model, Node node, const glm::dmat4& matrix);

}  // namespace dewdrop
