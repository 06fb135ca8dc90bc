#pragma once

#include <mutex>
#include <string>
#include <vector>

#include <vulkan/vulkan_raii.hpp>

#include <dewdrop/device.hpp>

namespace dewdrop::gpu {

/// The Vulkan loader, and the choice among its devices.
class Instance {
public:
    /// With `presents`, it can make whatever kinds of surface the loader has.
    explicit Instance(bool validate, bool presents = false);

    const vk::raii::Instance& handle() const { return instance_; }

    std::vector<DeviceInfo> describe_devices() const;

    /// The index of the best usable device that matches DeviceOptions::choice.
    size_t choose(const std::string& choice) const;
    const vk::raii::PhysicalDevice& device(size_t index) const { return devices_[index]; }

    /// Throws whatever the validation layers have reported since the last call.
    void check_validation() const;

private:
    static VkBool32 collect(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                            const VkDebugUtilsMessengerCallbackDataEXT* data, void* self);

    mutable std::mutex messages_mutex_;
    mutable std::string messages_;
    vk::raii::Context loader_;
    vk::raii::Instance instance_;
    vk::raii::DebugUtilsMessengerEXT messenger_{nullptr};
    std::vector<vk::raii::PhysicalDevice> devices_;
};

}  // namespace dewdrop::gpu
