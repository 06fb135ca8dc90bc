// Stands in for the Vulkan loader. With LOST_AFTER=N the device is lost after N submissions, and with FULL_AFTER=N its
// memory is full after N allocations.
#include <cstdlib>
#include <string_view>

#include <dlfcn.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

namespace {

struct Real {
    PFN_vkGetDeviceProcAddr find;
    PFN_vkQueueSubmit submit;
    PFN_vkAllocateMemory allocate;
    long submissions;
    long allocations;
};

Real& real() {
    static Real functions{};
    return functions;
}

bool is_past(long& count, const char* variable) {
    const char* limit = std::getenv(variable);
    return limit && ++count > std::strtol(limit, nullptr, 10);
}

VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo* work, VkFence fence) {
    return is_past(real().submissions, "LOST_AFTER") ? VK_ERROR_DEVICE_LOST : real().submit(queue, count, work, fence);
}

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* callbacks,
                  VkDeviceMemory* memory) {
    if (is_past(real().allocations, "FULL_AFTER")) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return real().allocate(device, info, callbacks, memory);
}

template <typename Function>
PFN_vkVoidFunction intercept(PFN_vkVoidFunction found, Function& kept, Function ours) {
    kept = reinterpret_cast<Function>(found);
    return reinterpret_cast<PFN_vkVoidFunction>(ours);
}

PFN_vkVoidFunction find(VkDevice device, const char* name) {
    const PFN_vkVoidFunction found = real().find(device, name);
    if (name == std::string_view("vkGetDeviceProcAddr")) return reinterpret_cast<PFN_vkVoidFunction>(find);
    if (name == std::string_view("vkQueueSubmit")) return intercept(found, real().submit, submit);
    return name == std::string_view("vkAllocateMemory") ? intercept(found, real().allocate, allocate) : found;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): the name is Vulkan's.
extern "C" PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
    static const auto loader =
        reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(dlopen("libvulkan.so.1", RTLD_NOW), "vkGetInstanceProcAddr"));
    const PFN_vkVoidFunction found = loader(instance, name);
    return name == std::string_view("vkGetDeviceProcAddr") ? intercept(found, real().find, find) : found;
}
