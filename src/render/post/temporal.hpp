#pragma once

#include <array>

#include "render/geometry/draw_table.hpp"
#include "render/screen_pass.hpp"

namespace dewdrop::render {

/// One eye's history for temporal anti-aliasing.
class TemporalFilter {
public:
    explicit TemporalFilter(gpu::Device& device) : device_(device) {}

    /// Blends `frame.color` into the history, and returns that.
    Picture blend(gpu::Commands& commands, FrameData frame, const SceneSummary& scene, const Exposure& exposure);
    void forget() { history_ = {}; }

private:
    gpu::Device& device_;
    gpu::Buffer motion_;
    std::array<gpu::Buffer, 2> pictures_;  ///< The newer first.
    Picture history_{};
};

}  // namespace dewdrop::render
