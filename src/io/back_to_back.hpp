#pragma once

#include <dewdrop/model.hpp>

namespace dewdrop {

/// Makes single-sided the faces that are given twice, back to back and with a look for each side, as SketchUp and
/// ShapeNet give them. Left double-sided, each would show through the other. The model's meshes must be valid.
void separate_back_to_back_faces(Model& model);

}  // namespace dewdrop
