#pragma once

#include <optional>

#include <dewdrop/renderer.hpp>

#include "gpu_scene/gpu_scene.hpp"
#include "trace/gpu/device_scene.hpp"
#include "trace/scene/point_meshes.hpp"

namespace dewdrop::render {

bool wants_labels(const RenderOptions& options);

/// The options for the rest of a frame that has labels: without the passes that those fill.
RenderOptions without_labels(RenderOptions options);

/// The labels of real-time frames, which come from rays as they do in the tracers. Destroy it with the scene's lock
/// held.
class FrameLabels {
public:
    FrameLabels(gpu_scene::GpuScene& shared, WarningHandler on_warning)
        : shared_(shared), on_warning_(std::move(on_warning)) {}

    /// Takes the lock, and waits for the device. The objects are those of the first eye.
    Frame find(const Snapshot& snapshot, const RenderOptions& options);

private:
    gpu_scene::GpuScene& shared_;
    WarningHandler on_warning_;
    std::optional<trace::DeviceScene> scene_;
    trace::PointMeshes points_;
};

}  // namespace dewdrop::render
