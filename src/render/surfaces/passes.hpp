#pragma once

#include <array>

#include <dewdrop/frame.hpp>

#include "render/scene_summary.hpp"
#include "render/screen_pass.hpp"

namespace dewdrop::render {

uint32_t channel_count(Pass pass);
/// Whether any of them depends on lights or ambient occlusion.
bool needs_light(std::span<const Pass> passes);

/// The images beside the picture.
class Passes {
public:
    explicit Passes(gpu::Device& device) : device_(device) {}

    void clear(gpu::Commands& commands, uvec2 size, std::span<const Pass> wanted);
    /// Writes the pixels that the view of `frame` shows, which for a face are only some.
    void draw(gpu::Commands& commands, FrameData frame, const SceneSummary& scene, std::span<const Pass> wanted);
    const gpu::Buffer& image(Pass pass) const { return images_.at(size_t(pass)); }

private:
    gpu::Device& device_;
    std::array<gpu::Buffer, kPassCount> images_;
};

}  // namespace dewdrop::render
