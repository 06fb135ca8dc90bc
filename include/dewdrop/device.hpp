#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace dewdrop {

struct DeviceInfo {
    std::string name;
    std::string driver;
    bool is_gpu = false;                        ///< False for a software driver such as lavapipe.
    uint64_t memory_bytes = 0;                  ///< For a software driver, this is the machine's own memory.
    std::vector<std::string> missing_features;  ///< Dewdrop can use the device if this is empty.
};

/// Every Vulkan device, in the order that an index refers to. Throws if Vulkan has no loader or no driver.
std::vector<DeviceInfo> list_devices();

}  // namespace dewdrop
