#pragma once

#include <span>

#include <dewdrop/frame.hpp>

#include "trace/transport/path_settings.h"

namespace dewdrop::trace {

/// Numbers of pixels, as `pixel_at` has them. An empty list stands for all.
using PixelList = std::span<const uint32_t>;

/// Some samples of some pixels, which are places in a PixelList.
struct Slice {
    uint32_t first_pixel = 0;
    uint32_t pixel_count = 0;
    uint32_t first_sample = 0;
    uint32_t sample_count = 0;

    uint64_t paths() const { return uint64_t{pixel_count} * sample_count; }
};

/// How far an image has got: every pixel has `sample` samples, and those before `pixel` have one more.
struct Frontier {
    uint32_t pixel = 0;
    uint32_t sample = 0;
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

    /// Starts a black image. The list must outlive the work on it.
    virtual void start(const PathSettings& settings, PixelList pixels) = 0;
    virtual SliceLimits limits() const = 0;

    /// Gets ready for the samples from `first_sample` on, and returns how many of them one slice may hold.
    virtual uint32_t prepare(uint32_t first_sample) { return kNone - first_sample; }
    virtual void trace(const Slice& slice) = 0;

    /// Writes the mean of each pixel's samples to an RGBA image: the whole picture, or one row for a list.
    virtual void resolve(const Frontier& done, Image& image) = 0;

    /// Adds what it counted since the start.
    virtual void report(FrameStats& stats) const = 0;
};

}  // namespace dewdrop::trace
