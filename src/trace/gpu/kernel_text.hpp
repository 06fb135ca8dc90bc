#pragma once

#include "shader/compiler.hpp"

namespace dewdrop::trace {

/// The source of this layer's kernels.
std::span<const shader::SourceFile> kernel_text();

}  // namespace dewdrop::trace
