#pragma once

#include "render/screen_pass.hpp"

namespace dewdrop::render {

/// Gathers one sample of a camera's picture from its faces.
class Resampler {
public:
    explicit Resampler(gpu::Device& device) : device_(device) {}

    /// Reads the pixels that fall in the face of `frame`. The picture returned is whole once every face has been added.
    /// `sample_count` is how many jittered samples will be averaged.
    Picture add_face(gpu::Commands& commands, const FrameData& frame, uint32_t sample_count);

private:
    gpu::Device& device_;
    gpu::Buffer picture_;
};

}  // namespace dewdrop::render
