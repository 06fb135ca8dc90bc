#pragma once

#include <dewdrop/renderer.hpp>

#include "render/post/pyramid.hpp"

namespace dewdrop::render {

/// Gathers one eye's samples, and develops them into a picture.
class Film {
public:
    explicit Film(gpu::Device& device);

    /// Sets the exposure, from `sample` if it is automatic.
    void meter(gpu::Commands& commands, const Picture& sample, const DisplayOptions& display);
    const Exposure& exposure() const { return exposure_; }

    /// A lone sample is not copied, so it must stay as it is until the film is developed.
    /// Highlights that `are_blurred` keep all of their light, which a smooth edge would cost them.
    void add(gpu::Commands& commands, const Picture& sample, uint32_t number, const RenderOptions& options,
             bool are_blurred);

    /// The mean of the samples.
    const Picture& radiance() const { return radiance_; }
    /// A mean that keeps the edges of bright things smooth once it is tone mapped.
    const Picture& for_display() const { return for_display_; }

    /// Returns sRGB bytes.
    const gpu::Buffer& develop(gpu::Commands& commands, const Picture& source, const RenderOptions& options,
                               bool smooth_edges);
    /// What develop() made, if the options asked for a precise picture. Its edges are not filtered.
    const gpu::Buffer& precise() const { return precise_; }

private:
    gpu::Device& device_;
    Pyramid bloom_;
    gpu::Buffer meter_;
    gpu::Buffer radiance_sums_;
    gpu::Buffer display_sums_;
    gpu::Buffer bytes_;
    gpu::Buffer smoothed_bytes_;
    gpu::Buffer precise_;
    Exposure exposure_{};
    Picture radiance_{};
    Picture for_display_{};
};

}  // namespace dewdrop::render
