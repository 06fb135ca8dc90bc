#pragma once

#include <dewdrop/tracer.hpp>

#include "trace/integrator.hpp"

namespace dewdrop::trace {

struct ExposureLimits {
    uint32_t samples = 1;
    double seconds = 0;  ///< 0 is no limit.
    std::function<bool(const TraceProgress&)> on_progress;
};

struct Exposure {
    Image image;         ///< RGBA.
    double samples = 0;  ///< The mean per pixel.
    double seconds = 0;  ///< Without reading the image back.
};

/// Runs an integrator in slices, whose size follows its speed, until a limit is reached.
Exposure expose(Integrator& integrator, const PathSettings& settings, const ExposureLimits& limits);

/// For a scene whose positions are relative to `origin`.
PathSettings make_settings(const Snapshot& snapshot, const TraceOptions& options, const glm::dvec3& origin);

}  // namespace dewdrop::trace
