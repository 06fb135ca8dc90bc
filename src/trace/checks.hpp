#pragma once

#include <dewdrop/tracer.hpp>

// What the tracers refuse, before they spend time or memory on it.

namespace dewdrop::trace {

void check_options(const TraceOptions& options);

/// Checks the camera and the lights, and that every copy of every mesh will fit in memory.
void check_snapshot(const Snapshot& snapshot);

/// Checks that they are safe to walk.
void check_drawables(const DrawableList& drawables);

}  // namespace dewdrop::trace
