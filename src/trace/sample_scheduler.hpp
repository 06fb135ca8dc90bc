#pragma once

#include <dewdrop/tracer.hpp>

#include "trace/integrator.hpp"

namespace dewdrop::trace {

struct SampleLimits {
    uint32_t samples = 1;
    double seconds = 0;  ///< 0 is no limit.
    std::function<bool(const TraceProgress&)> on_progress;
    uint32_t first_sample = 0;
    PixelList pixels;
};

struct SampledImage {
    Image image;         ///< RGBA. For a list of pixels it is one row.
    double samples = 0;  ///< The mean per pixel.
    double seconds = 0;  ///< Without reading the image back.
    Frontier done;
};

/// After so many samples for each pixel, and so many seconds.
TraceProgress progress_at(double samples, double seconds, const SampleLimits& limits);

/// Runs an integrator in slices, whose size follows its speed, until a limit is reached.
SampledImage take_samples(Integrator& integrator, const PathSettings& settings, const SampleLimits& limits);

/// For a scene whose positions are relative to `origin`.
PathSettings make_settings(const Snapshot& snapshot, const TraceOptions& options, const glm::dvec3& origin);

}  // namespace dewdrop::trace
