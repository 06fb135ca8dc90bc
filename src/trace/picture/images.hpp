#pragma once

#include "trace/picture/exposure.hpp"

namespace dewdrop::trace {

/// Traces the frame's radiance, and `passes`, which are albedo or normal, and counts the work in its statistics.
void trace_images(const Snapshot& snapshot, const TraceOptions& options, std::span<const Pass> passes,
                  const ShowScene& show, Frame& frame);

}  // namespace dewdrop::trace
