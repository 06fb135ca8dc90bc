// The passes beside a traced image.
#pragma once

#include <span>

#include "trace/integrator.hpp"

namespace dewdrop::trace {

/// Throws for a pass that only the real-time renderer has.
void check_guides(std::span<const Pass> passes);

/// Uses the image's own first camera rays, of which it had `samples` for each pixel.
Image trace_guide(Integrator& integrator, PathSettings settings, Pass pass, double samples);

}  // namespace dewdrop::trace
