#pragma once

#include "gpu_scene/shaders/kernel_builds.hpp"
#include "gpu_scene/world/draw_table.hpp"
#include "render/view.h"

namespace dewdrop::render {

/// How much of the materials a kernel evaluates.
enum class Reads : uint8_t {
    nothing,
    positions,  ///< Vertex functions.
    coverage,   ///< And the surface functions that can make holes.
    surfaces,   ///< And all the others.
};

/// A kernel that reads geometry, and its builds that are compiled in.
struct KernelSource {
    std::string_view path;  ///< From src/render/.
    gpu::Spirv general;
    gpu::Spirv rigid_only = general;  ///< Without poses, terrain and finishes.
};

/// Gives the build of a kernel that suits the scene, and compiles one around its shader materials if need be.
class SceneKernels {
public:
    explicit SceneKernels(gpu::Device& device);

    /// Draw::shader counts from 1 in this list.
    void set_shaders(std::vector<SceneShader> shaders);

    /// `constants` are the kernel's own, which follow the features.
    gpu::Kernel get(const KernelSource& source, const DrawSet& draws, Reads reads, const glm::uvec3& constants = {});

private:
    KernelBuilds builds_;
    std::vector<SceneShader> shaders_;
};

}  // namespace dewdrop::render
