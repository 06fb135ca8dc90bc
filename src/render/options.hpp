#pragma once

#include <dewdrop/renderer.hpp>

namespace dewdrop::render {

/// Throws for the first option that is out of range, naming it and its range.
void check_options(const RenderOptions& options);

}  // namespace dewdrop::render
