#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace dewdrop {

namespace gpu_scene {
class GpuScene;
struct DeviceAccess;
}  // namespace gpu_scene

struct DeviceInfo {
    std::string name;
    std::string driver;
    bool is_gpu = false;                        ///< False for a software driver such as lavapipe.
    uint64_t memory_bytes = 0;                  ///< For a software driver, this is the machine's own memory.
    std::vector<std::string> missing_features;  ///< Dewdrop can use the device if this is empty.
};

/// Every Vulkan device, in the order that an index refers to. Throws if Vulkan has no loader or no driver.
std::vector<DeviceInfo> list_devices();

struct DeviceOptions {
    std::string device = "auto";  ///< "auto", "cpu", "gpu", "cuda:N" or an index into list_devices().
    bool validate = false;        ///< Runs Vulkan's validation layers, and throws if they report anything.
    bool presents = false;        ///< Turns on what a Presenter needs of the driver.
};

/// A Vulkan device for several renderers and tracers to share, each of which may be on a thread of its own. Meshes,
/// textures and transforms are then on it once for them all. Copies refer to the same device, which closes when the
/// last of them and of its users has gone.
class Device {
public:
    /// Throws if no device is usable, naming what is missing and what to install.
    explicit Device(const DeviceOptions& options = {});

    const DeviceInfo& info() const;
    /// Bytes of device memory that its users hold between them.
    uint64_t memory_in_use() const;

private:
    friend struct gpu_scene::DeviceAccess;

    std::shared_ptr<gpu_scene::GpuScene> scene_;
};

}  // namespace dewdrop
