#pragma once

#include "render/geometry/draw_table.hpp"
#include "render/screen_pass.hpp"

namespace dewdrop::render {

/// Shades the opaque surfaces: materials into the G-buffer, then lights.
class Deferred {
public:
    explicit Deferred(gpu::Device& device) : device_(device) {}

    /// Fills in `frame.gbuffer`, and writes `frame.color`.
    void draw(gpu::Commands& commands, FrameData& frame, const SceneSummary& scene);

private:
    gpu::Device& device_;
    gpu::Buffer surfaces_;
    gpu::Buffer distances_;
    gpu::Buffer global_lights_;
};

}  // namespace dewdrop::render
