#include <dewdrop/device.hpp>

#include "gpu_scene/gpu_scene.hpp"

namespace dewdrop {

Device::Device(const DeviceOptions& options)
    : scene_(std::make_shared<gpu_scene::GpuScene>(
          gpu::DeviceOptions{options.device, options.validate, options.presents})) {}

const DeviceInfo& Device::info() const {
    return scene_->device().info();
}

uint64_t Device::memory_in_use() const {
    const auto lock = scene_->lock();
    return scene_->device().memory_in_use();
}

}  // namespace dewdrop
