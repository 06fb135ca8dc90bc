#pragma once

#include <map>

#include "render/output/canvas.hpp"

namespace dewdrop::render {

/// Every image of a Frame, on the device.
class FrameImages {
public:
    explicit FrameImages(gpu::Device& device);

    Canvas& picture() { return picture_; }
    Canvas& radiance() { return radiance_; }
    Canvas& pass(Pass pass);

    /// Starts to read back those that `options` asks for.
    std::future<Frame> read(const RenderOptions& options, FrameStats stats);

private:
    gpu::Device& device_;
    Canvas picture_;
    Canvas radiance_;
    std::map<Pass, Canvas> passes_;
};

}  // namespace dewdrop::render
