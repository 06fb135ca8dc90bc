#pragma once

#include "gpu/device.hpp"
#include "gpu/vulkan/instance.hpp"

namespace dewdrop::gpu {

/// An open device, and the facts about it that the rest of this layer needs.
struct Context {
    explicit Context(const DeviceOptions& options);

    /// Throws if lavapipe could not hold this much. It does not notice when its file cannot grow, and dies of SIGBUS.
    void check_file_size_limit(uint64_t bytes) const;

    Instance instance;
    const vk::raii::PhysicalDevice* physical;
    DeviceInfo info;
    vk::PhysicalDeviceLimits limits;
    vk::PhysicalDeviceMemoryProperties memory;
    uint64_t max_allocation_bytes = 0;
    uint32_t max_textures = 0;
    uint32_t subgroup_size = 0;
    bool can_require_subgroup_size = false;
    bool can_draw = false;
    bool can_present = false;
    bool has_anisotropy = false;
    uint32_t timestamp_bits = 0;
    std::optional<Uuid> uuid;  ///< Set if it can export memory.

    std::vector<uint32_t> queue_families;  ///< That of `queue`, then that of `copy_queue` if it is another.
    vk::raii::Device device{nullptr};
    vk::raii::Queue queue{nullptr};
    vk::raii::Queue copy_queue{nullptr};
};

}  // namespace dewdrop::gpu
