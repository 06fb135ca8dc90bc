// As much of CUDA's driver as Dewdrop calls, over a software Vulkan device of its own. It really opens the memory that
// it is given, refuses calls with no context, and puts off copies until it is waited for.
#include <array>
#include <bit>
#include <cstring>
#include <vector>

#include <ffnvcodec/dynlink_cuda.h>
#include <vulkan/vulkan.h>

namespace {

struct Copy {
    CUdeviceptr to;
    CUdeviceptr from;
    size_t bytes;
};

struct Driver {
    bool is_on = false;
    int pushed = 0;
    int held = 0;  ///< Contexts, allocations and mappings.
    std::vector<Copy> copies;
    VkInstance instance = nullptr;
    VkPhysicalDevice physical = nullptr;
    VkDevice device = nullptr;
};

Driver& driver() {
    static Driver only;
    return only;
}

CUresult result_of(bool is_done) {
    return is_done && driver().pushed > 0 ? CUDA_SUCCESS : CUDA_ERROR_UNKNOWN;
}

bool open_device(Driver& own) {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instance{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                        .pApplicationInfo = &application};
    if (vkCreateInstance(&instance, nullptr, &own.instance) != VK_SUCCESS) return false;
    std::array<VkPhysicalDevice, 16> devices{};
    uint32_t count = devices.size();
    vkEnumeratePhysicalDevices(own.instance, &count, devices.data());
    for (uint32_t index = 0; index < count; ++index) {
        VkPhysicalDeviceProperties properties{};
        vkGetPhysicalDeviceProperties(devices.at(index), &properties);
        if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) own.physical = devices.at(index);
    }
    const float priority = 1;
    const char* const extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME;
    const VkDeviceQueueCreateInfo queue{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const VkDeviceCreateInfo device{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                    .queueCreateInfoCount = 1,
                                    .pQueueCreateInfos = &queue,
                                    .enabledExtensionCount = 1,
                                    .ppEnabledExtensionNames = &extension};
    return own.physical && vkCreateDevice(own.physical, &device, nullptr, &own.device) == VK_SUCCESS;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are CUDA's.
extern "C" {

/// Returns how many things are still held.
int stand_in_switch(bool is_on) {
    driver().is_on = is_on;
    return driver().held;
}

CUresult cuInit(unsigned /*flags*/) {
    return driver().is_on && (driver().device || open_device(driver())) ? CUDA_SUCCESS : CUDA_ERROR_UNKNOWN;
}

CUresult cuGetErrorString(CUresult /*error*/, const char** text) {
    *text = "the stand-in refused";
    return CUDA_SUCCESS;
}

/// The first is some other card.
CUresult cuDeviceGetCount(int* count) {
    *count = 2;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
    *device = ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
    VkPhysicalDeviceIDProperties ids{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &ids};
    if (device == 1) vkGetPhysicalDeviceProperties2(driver().physical, &properties);
    *uuid = std::bit_cast<CUuuid>(ids.deviceUUID);
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice /*device*/) {
    *context = reinterpret_cast<CUcontext>(&driver());
    ++driver().held;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice /*device*/) {
    --driver().held;
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
    ++driver().pushed;
    return result_of(context != nullptr);
}

CUresult cuCtxPopCurrent_v2(CUcontext* /*context*/) {
    --driver().pushed;
    return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize() {
    for (const auto& [to, from, bytes] : driver().copies)
        std::memcpy(std::bit_cast<void*>(to), std::bit_cast<void*>(from), bytes);
    driver().copies.clear();
    return result_of(true);
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream /*stream*/) {
    driver().copies.push_back({to, from, bytes});
    return result_of(true);
}

CUresult cuMemcpyDtoH_v2(void* to, CUdeviceptr from, size_t bytes) {
    std::memcpy(to, std::bit_cast<void*>(from), bytes);
    return result_of(true);
}

CUresult cuImportExternalMemory(CUexternalMemory* memory, const CUDA_EXTERNAL_MEMORY_HANDLE_DESC* handle) {
    const VkImportMemoryFdInfoKHR file{.sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR,
                                       .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
                                       .fd = handle->handle.fd};
    const VkMemoryAllocateInfo request{
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .pNext = &file, .allocationSize = handle->size};
    VkDeviceMemory imported = nullptr;
    const VkResult result = vkAllocateMemory(driver().device, &request, nullptr, &imported);
    *memory = reinterpret_cast<CUexternalMemory>(imported);
    ++driver().held;
    return result_of(result == VK_SUCCESS && handle->type == CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD);
}

CUresult cuExternalMemoryGetMappedBuffer(CUdeviceptr* address, CUexternalMemory memory,
                                         const CUDA_EXTERNAL_MEMORY_BUFFER_DESC* range) {
    void* mapping = nullptr;
    const VkResult result =
        vkMapMemory(driver().device, reinterpret_cast<VkDeviceMemory>(memory), range->offset, range->size, 0, &mapping);
    *address = std::bit_cast<CUdeviceptr>(mapping);
    ++driver().held;
    return result_of(result == VK_SUCCESS);
}

CUresult cuMemFree_v2(CUdeviceptr /*address*/) {
    --driver().held;
    return result_of(true);
}

CUresult cuDestroyExternalMemory(CUexternalMemory memory) {
    vkFreeMemory(driver().device, reinterpret_cast<VkDeviceMemory>(memory), nullptr);
    --driver().held;
    return result_of(true);
}
}
// NOLINTEND(readability-identifier-naming)
