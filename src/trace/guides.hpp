// The passes beside a traced image.
#pragma once

#include "trace/integrator.hpp"

namespace dewdrop::trace {

/// Uses the image's own first camera rays, of which it had `samples` for each pixel.
Image trace_guide(Integrator& integrator, PathSettings settings, Pass pass, double samples);

}  // namespace dewdrop::trace
