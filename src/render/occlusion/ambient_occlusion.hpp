#pragma once

#include "render/scene_summary.hpp"
#include "render/screen_pass.hpp"

namespace dewdrop::render {

/// Screen-space ambient occlusion, from the visibility buffer.
class AmbientOcclusion {
public:
    explicit AmbientOcclusion(gpu::Device& device) : device_(device) {}

    /// Fills in `frame.occlusion`. See SceneSummary::features and RenderOptions::occlusion_radius.
    void draw(gpu::Commands& commands, FrameData& frame, const SceneSummary& scene, float radius);

private:
    gpu::Device& device_;
    gpu::Buffer distances_;
    gpu::Buffer normals_;
    gpu::Buffer noisy_;
    gpu::Buffer access_;
};

}  // namespace dewdrop::render
