#pragma once

#include <vector>

#include <dewdrop/bake.hpp>
#include <dewdrop/snapshot.hpp>

namespace dewdrop::trace {

/// For each drawable, the access of its vertices, averaged over its copies.
std::vector<std::vector<float>> bake_drawables(const DrawableList& drawables, const BakeOptions& options = {});

}  // namespace dewdrop::trace
