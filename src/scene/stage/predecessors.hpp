#pragma once

#include <dewdrop/snapshot.hpp>

namespace dewdrop {

/// For each drawable of `now`, the one that came at the same turn among its object's parts in `earlier`; or itself, if
/// that has another mesh or another number of copies.
DrawableList predecessors_in(const DrawableList& earlier, const DrawableList& now);

}  // namespace dewdrop
