#include "accel/gpu/refitter.hpp"

#include "refit.comp.hpp"

namespace dewdrop::accel {

gpu::Buffer refit(gpu::Device& device, gpu::Commands& commands, RefitParameters parameters) {
    const uint32_t nodes = parameters.node_count * parameters.pose_count;
    gpu::Buffer trees =
        device.allocate(sizeof(uvec4) * parameters.row_count * parameters.pose_count, gpu::Memory::transient);
    const gpu::Buffer boxes = device.allocate(sizeof(NodeBox) * nodes, gpu::Memory::transient);
    const gpu::Buffer arrivals = device.allocate(sizeof(uint32_t) * nodes, gpu::Memory::transient);
    std::ranges::fill(device.stage(arrivals, std::array{gpu::Range{0, arrivals.size()}}), std::byte{0});
    parameters.trees = trees.address();
    parameters.boxes = boxes.address();
    parameters.arrivals = arrivals.address();
    commands.dispatch({spirv::refit_comp}, parameters, gpu::in_rows(gpu::groups_for(nodes, kBuildGroupSize)));
    return trees;
}

}  // namespace dewdrop::accel
