#pragma once

#include <bit>

#include "gpu/device.hpp"

namespace dewdrop::trace {

/// Copies of host arrays on a device.
class DeviceArrays {
public:
    explicit DeviceArrays(gpu::Device& device) : device_(&device) {}

    /// Returns the copy's address, which only shaders may follow.
    template <typename T>
    const T* add(const std::vector<T>& values) {
        return std::bit_cast<const T*>(buffers_.emplace_back(device_->upload(values)).address());
    }

    /// For the `view` functions of scenes and lights.
    auto placer() {
        return [this](const auto& values) { return add(values); };
    }

    void clear() { buffers_.clear(); }

private:
    gpu::Device* device_;
    std::vector<gpu::Buffer> buffers_;
};

}  // namespace dewdrop::trace
