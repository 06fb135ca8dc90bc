#pragma once

#include <vector>

#include <dewdrop/frame.hpp>

#include "trace/transport/path_settings.h"

namespace dewdrop::trace {

/// Some samples of some pixels, which are numbered as `pixel_at` numbers them.
struct Slice {
    uint32_t first_pixel = 0;
    uint32_t pixel_count = 0;
    uint32_t first_sample = 0;
    uint32_t sample_count = 0;

    uint64_t paths() const { return uint64_t{pixel_count} * sample_count; }
};

struct SliceLimits {
    double seconds = 0;  ///< How long one should take.
    uint64_t first_paths = 0;
    uint64_t most_paths = 0;
};

/// Adds samples to an image. Each pixel's are summed in order, so the way they are sliced changes nothing.
class Integrator {
public:
    virtual ~Integrator() = default;

    /// Starts a black image.
    virtual void start(const PathSettings& settings) = 0;
    virtual SliceLimits limits() const = 0;

    /// Gets ready for the samples from `first_sample` on, and returns how many of them one slice may hold.
    virtual uint32_t prepare(uint32_t first_sample) { return kNone - first_sample; }
    virtual void trace(const Slice& slice) = 0;

    /// The sum of each pixel's samples.
    virtual std::vector<vec4> sums() = 0;

    /// Adds what it counted since the start.
    virtual void report(FrameStats& stats) const = 0;
};

}  // namespace dewdrop::trace
