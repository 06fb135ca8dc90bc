#pragma once

#include "trace/sample_scheduler.hpp"

namespace dewdrop::trace {

/// Adds up parts of a picture, in which pixels may have different numbers of samples. It keeps two halves of the
/// samples apart, since their difference shows the noise.
class SampleSums {
public:
    SampleSums(uint32_t width, uint32_t height);

    void add(const SampledImage& part, PixelList pixels, uint32_t half);
    Image mean() const { return mean_of(0, 1); }
    double samples_per_pixel() const { return double(paths_) / double(places_.size()); }

    /// Those of `pixels` that have more noise around them on a screen than `threshold`, where white is 1.
    std::vector<uint32_t> noisy_among(PixelList pixels, const DisplayOptions& display, float threshold) const;

private:
    struct Sum {
        vec4 value{0};
        float samples = 0;
    };

    Image mean_of(uint32_t first_half, uint32_t last_half) const;

    uvec2 size_;
    std::vector<uint32_t> places_;          ///< For each pixel's number, its place row by row.
    std::vector<std::array<Sum, 2>> sums_;  ///< Row by row.
    uint64_t paths_ = 0;
};

}  // namespace dewdrop::trace
