#pragma once

#include "render/particles/particle_pass.hpp"
#include "render/raster/meshlet_rasterizer.hpp"

namespace dewdrop::render {

/// One submission of a frame, with what it counted.
struct FrameStep {
    /// Waits. If it is false, a queue overflowed and something is missing from the frame.
    bool is_complete() const;

    gpu::Submission submission;
    RasterReport raster;
    ParticleReport particles;
};

/// A frame that has been sent to the device.
struct RecordedFrame {
    // Any thread may call these two, which wait.
    bool is_complete() const;
    FrameStats statistics() const;

    std::vector<FrameStep> steps;
    FrameStats known;  ///< What the host counted.
    std::optional<gpu::Download> images;
    std::shared_ptr<const DeviceImages> kept_images;
};

}  // namespace dewdrop::render
