#pragma once

#include "batch/scene/resident_bodies.hpp"
#include "gpu_scene/shaders/kernel_builds.hpp"

namespace dewdrop::batch {

/// The kernels that cast rays, each built for no more than one scene has. Use and destroy it with the device's lock
/// held.
class RayKernels {
public:
    /// `tlas_depth` is the most nodes on the way to a body.
    RayKernels(gpu::Device& device, const ResidentBodies& bodies, uint32_t tlas_depth);

    /// Whether the scene allows it; see first_hits.glsl.
    bool can_find_first_hits(const BatchScene& scene) const;
    /// For a kernel that runs no material.
    gpu::Kernel for_opaque(gpu::Spirv code) const { return {code, {0, stack_size_}}; }
    gpu::Kernel trace_views(bool gathers, bool knows_first_hits);
    gpu::Kernel gather_light(uint32_t tile_side);
    gpu::Kernel scan();

private:
    gpu::Kernel get(gpu::Spirv builtin, const std::string& path, uvec2 own_constants = {});

    gpu_scene::KernelBuilds builds_;
    std::vector<shader::Use> uses_;
    uint32_t features_;
    uint32_t stack_size_;
};

}  // namespace dewdrop::batch
