#pragma once

#include "core/fail.hpp"
#include "gpu/vulkan/instance.hpp"

namespace dewdrop::gpu {

/// Turns Vulkan's exceptions into an Error.
template <typename Action>
auto with_clear_errors(const Action& action) {
    try {
        return action();
    } catch (const vk::DeviceLostError&) {
        fail(
            "the Vulkan device was lost: its driver failed, or reset it for taking too long. Try a smaller image or "
            "scene, or another device");
    } catch (const vk::OutOfDeviceMemoryError&) {
        fail("the Vulkan device ran out of memory. Use a smaller image or scene, or another device");
    } catch (const vk::SystemError& error) {
        fail("the Vulkan driver failed: {}", error.what());
    }
}

}  // namespace dewdrop::gpu
