#pragma once

#include <algorithm>

#include <dewdrop/device.hpp>
#include <dewdrop/error.hpp>

namespace dewdrop::trace {

/// A software driver is far slower than the CPU's own tracer, so it counts only for those who ask.
inline bool has_usable_device(bool takes_software) {
    try {
        return std::ranges::any_of(list_devices(), [&](const DeviceInfo& device) {
            return (device.is_gpu || takes_software) && device.missing_features.empty();
        });
    } catch (const Error&) {
        return false;
    }
}

}  // namespace dewdrop::trace
