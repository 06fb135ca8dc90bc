#pragma once

#include "gpu/device.hpp"
#include "trace/gpu/cells.h"

namespace dewdrop::trace {

/// Empties `memory`, with no barrier, for up to `most_cells` whose positions are measured from `origin`.
CellTable empty_cell_table(gpu::Device& device, gpu::Commands& commands, gpu::Buffer& memory, uint32_t most_cells,
                           const glm::dvec3& origin);

}  // namespace dewdrop::trace
