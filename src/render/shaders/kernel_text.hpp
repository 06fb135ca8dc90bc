#pragma once

#include "shader/compiler.hpp"

namespace dewdrop::render {

/// The source of every kernel, and of all that they include.
std::span<const shader::SourceFile> kernel_text();

}  // namespace dewdrop::render
