#pragma once

#include <algorithm>

#include <dewdrop/device.hpp>
#include <dewdrop/error.hpp>

namespace dewdrop::trace {

/// False for a software driver, which is far slower than the CPU's own tracer, and where there is no Vulkan at all.
inline bool has_usable_gpu() {
    try {
        return std::ranges::any_of(
            list_devices(), [](const DeviceInfo& device) { return device.is_gpu && device.missing_features.empty(); });
    } catch (const Error&) {
        return false;
    }
}

}  // namespace dewdrop::trace
