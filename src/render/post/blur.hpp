#pragma once

#include "render/post/blur.h"
#include "render/screen_pass.hpp"

namespace dewdrop::render {

/// A frame's samples are taken at a few points of the aperture and a few times. This fills the gaps between them.
/// Each function blurs `frame.color`, which then points to the result.
class Blur {
public:
    explicit Blur(gpu::Device& device) : device_(device) {}

    /// `radius` is that of the disc, in pixels, which a point at infinity becomes.
    void defocus(gpu::Commands& commands, FrameData& frame, double focus_distance, double radius);
    /// `motion` is each pixel's, over half of the sample's time.
    void smear(gpu::Commands& commands, FrameData& frame, gpu::Address motion);

private:
    void run(gpu::Commands& commands, FrameData& frame, BlurParameters parameters, gpu::Buffer& result);

    gpu::Device& device_;
    gpu::Buffer tiles_;
    gpu::Buffer defocused_;
    gpu::Buffer smeared_;
};

}  // namespace dewdrop::render
