#pragma once

#include "shader/compiler.hpp"

namespace dewdrop::render {

/// The source of this layer's kernels, and what they include from beyond gpu_scene::shared_kernel_text().
std::span<const shader::SourceFile> kernel_text();

}  // namespace dewdrop::render
