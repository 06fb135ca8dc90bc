#pragma once

#include "render/scene_summary.hpp"
#include "render/screen_pass.hpp"

namespace dewdrop::render {

/// Shades the opaque surfaces: materials into the G-buffer, then lights.
class Deferred {
public:
    explicit Deferred(gpu::Device& device) : device_(device) {}

    /// Fills in `frame.gbuffer`.
    void evaluate_materials(gpu::Commands& commands, FrameData& frame, const SceneSummary& scene,
                            bool with_ambient_light);
    /// Adds direct light and haze to what the G-buffer holds, and writes `frame.color`.
    static void light(gpu::Commands& commands, const FrameData& frame, bool has_sized_lights);

private:
    gpu::Device& device_;
    gpu::Buffer surfaces_;
    gpu::Buffer distances_;
    gpu::Buffer global_lights_;
    gpu::Buffer finishes_;
};

}  // namespace dewdrop::render
