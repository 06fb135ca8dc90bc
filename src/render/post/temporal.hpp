#pragma once

#include "render/scene_summary.hpp"
#include "render/screen_pass.hpp"

namespace dewdrop::render {

/// One eye's picture after TAA, which its next frame blends with.
struct History {
    gpu::Buffer texels;  ///< Colours, then motions.
    uvec2 size{0};
};

/// Temporal anti-aliasing (TAA). It leaves the history that it reads as it is, so a frame can be drawn again.
class TemporalFilter {
public:
    explicit TemporalFilter(gpu::Device& device) : device_(device) {}

    /// For the pixels that the view of `frame` shows.
    void find_motion(gpu::Commands& commands, FrameData frame, const SceneSummary& scene);

    /// Blends `current` with `before`, which may be null, into `after`, and returns that.
    Picture blend(gpu::Commands& commands, const Picture& current, const Exposure& exposure, const History* before,
                  History& after);

    /// What find_motion() found.
    gpu::Address motion() const { return motion_.address(); }

private:
    gpu::Device& device_;
    gpu::Buffer motion_;
};

}  // namespace dewdrop::render
