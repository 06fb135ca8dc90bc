#pragma once

#include <dewdrop/snapshot.hpp>

namespace dewdrop {

/// `bounds_of` in other coordinates: of `space` times each point of the world.
Bounds bounds_in(const glm::dmat3& space, const DrawableList& drawables);

}  // namespace dewdrop
