#pragma once

#include "trace/cpu/path_batch.hpp"

namespace dewdrop::trace {

/// Does what `advance_path` does for every live path, and sets their shadow rays.
void shade_batch(const SceneView& scene, const PathSettings& settings, PathBatch& batch);

}  // namespace dewdrop::trace
