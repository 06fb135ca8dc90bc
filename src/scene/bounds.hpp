#pragma once

#include <dewdrop/snapshot.hpp>

namespace dewdrop {

/// The box around a box that has been moved by `transform`.
Bounds transformed(const Bounds& box, const glm::dmat4x3& transform);

/// `bounds_of` in other coordinates: of `space` times each point of the world.
Bounds bounds_in(const glm::dmat3& space, const DrawableList& drawables);

}  // namespace dewdrop
