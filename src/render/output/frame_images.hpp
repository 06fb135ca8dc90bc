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
    Canvas& precise_picture() { return precise_picture_; }
    Canvas& pass(Pass pass);

    /// Those that `options` asks for.
    std::vector<gpu::Extent> wanted_by(const RenderOptions& options);

private:
    gpu::Device& device_;
    Canvas picture_;
    Canvas radiance_;
    Canvas precise_picture_;
    std::map<Pass, Canvas> passes_;
};

}  // namespace dewdrop::render
