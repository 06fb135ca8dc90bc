#include "accel/gpu/refitter.hpp"

#include "refit.comp.hpp"
#include "refit_triangles.comp.hpp"

namespace dewdrop::accel {

std::vector<gpu::Buffer> refit(gpu::Device& device, gpu::Commands& commands, std::vector<RefitParameters> meshes) {
    std::vector<gpu::Buffer> trees, scratch;
    const auto add = [&](std::vector<gpu::Buffer>& buffers, uint64_t bytes) {
        return buffers.emplace_back(device.allocate(bytes, gpu::Memory::transient)).address();
    };
    for (RefitParameters& mesh : meshes) {
        mesh.trees = add(trees, sizeof(uvec4) * mesh.row_count * mesh.pose_count);
        mesh.boxes = add(scratch, sizeof(NodeBox) * mesh.node_count * mesh.pose_count);
        mesh.arrivals = add(scratch, sizeof(uint32_t) * mesh.node_count * mesh.pose_count);
        commands.dispatch({spirv::refit_triangles_comp}, mesh,
                          gpu::in_rows(gpu::groups_for(mesh.row_count, kBuildGroupSize) * mesh.pose_count));
    }
    commands.barrier();
    for (const RefitParameters& mesh : meshes) {
        commands.dispatch({spirv::refit_comp}, mesh,
                          gpu::in_rows(gpu::groups_for(mesh.node_count * mesh.pose_count, kBuildGroupSize)));
    }
    return trees;
}

}  // namespace dewdrop::accel
