#pragma once

#include "trace/cpu/path_batch.hpp"

namespace dewdrop::trace::wide {

// These do what `advance_path` does for some of a batch's live paths, which have bounces left, are in no medium and
// have hit surfaces that let no light through. They need AVX2.

void advance_at_opaque_surfaces(const SceneView& scene, PathBatch& batch, std::span<const uint32_t> live);

/// Quicker, if the surfaces are also in the merged shape, have no extras and emit nothing.
void advance_at_untextured_surfaces(const SceneView& scene, PathBatch& batch, std::span<const uint32_t> live);

/// For those whose material has a Finish.
void advance_at_finished_surfaces(const SceneView& scene, PathBatch& batch, std::span<const uint32_t> live);

}  // namespace dewdrop::trace::wide
