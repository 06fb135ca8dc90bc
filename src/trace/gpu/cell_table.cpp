#include "trace/gpu/cell_table.hpp"

#include <numbers>

#include "gpu_scene/split_double.hpp"

namespace dewdrop::trace {

CellTable empty_cell_table(gpu::Device& device, gpu::Commands& commands, gpu::Buffer& memory, uint32_t most_cells,
                           const glm::dvec3& origin) {
    CellTable table{.capacity = most_cells + most_cells / 4 + 1};
    device.reserve(memory, table.capacity * sizeof(Cell));
    commands.fill(memory, 0, 0, table.capacity * sizeof(Cell));
    table.cells = memory.address();
    std::tie(table.origin_high[0], table.origin_low[0]) = gpu_scene::split_double(origin);
    std::tie(table.origin_high[1], table.origin_low[1]) = gpu_scene::split_double(origin / std::numbers::sqrt2);
    return table;
}

}  // namespace dewdrop::trace
