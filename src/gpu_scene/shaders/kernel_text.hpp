#pragma once

#include "shader/compiler.hpp"

namespace dewdrop::gpu_scene {

/// The source of this layer's kernels, and of the GLSL in the layers below it.
std::span<const shader::SourceFile> shared_kernel_text();

}  // namespace dewdrop::gpu_scene
