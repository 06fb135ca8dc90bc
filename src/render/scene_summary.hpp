#pragma once

#include "render/shaders/scene_kernels.hpp"

namespace dewdrop::render {

/// A world's draws, with the kernels that suit them.
struct SceneSummary : DrawSummary {
    SceneKernels* kernels = nullptr;

    /// For every draw. See SceneKernels::get().
    gpu::Kernel kernel(const KernelSource& source, Reads reads, const glm::uvec3& constants = {}) const {
        return kernels->get(source, all(), reads, constants);
    }
};

}  // namespace dewdrop::render
