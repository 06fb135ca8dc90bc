#pragma once

#include "trace/gpu/device_scene.hpp"
#include "trace/gpu/find_surfaces.h"
#include "trace/labels/surface_finder.hpp"

namespace dewdrop::trace {

/// Finds surfaces on a device. It takes the shared scene's lock itself, and both arguments must outlive it.
class DeviceFinder : public SurfaceFinder {
public:
    DeviceFinder(gpu_scene::GpuScene& shared, DeviceScene& scene) : shared_(shared), scene_(scene) {}

    void show(const Snapshot& snapshot, uvec2 size) override;
    std::vector<Intersection> look(const LabelView& view, std::span<const vec2> places) override;
    void measure(const LabelView& view, std::span<const uint32_t> outline_of, std::span<Outline> outlines) override;
    void mark(const LabelView& view, std::span<const uint32_t> outline_of, std::span<const Outline> outlines,
              std::span<uint32_t> marks) override;

private:
    /// Runs the kernel, lets go of the lock, and copies `result` to `to`.
    void run(const LabelView& view, FindParameters parameters, const gpu::Buffer& result, void* to,
             std::unique_lock<std::mutex> lock);

    gpu_scene::GpuScene& shared_;
    DeviceScene& scene_;
    gpu::Buffer pixel_hits_;
    gpu::Buffer outline_of_;
};

}  // namespace dewdrop::trace
