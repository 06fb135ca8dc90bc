#include "gpu/vulkan/context.hpp"

#include <algorithm>

#include <sys/resource.h>

#include "core/fail.hpp"
#include "gpu/vulkan/features.hpp"

namespace dewdrop::gpu {
namespace {

constexpr uint32_t kPreferredSubgroupSize = 32;
constexpr uint32_t kTextureSlots = 16384;

uint32_t choose_queue_family(const std::vector<vk::QueueFamilyProperties>& families) {
    const auto merit = [](const vk::QueueFamilyProperties& family) {
        return std::pair(bool(family.queueFlags & vk::QueueFlagBits::eCompute),
                         bool(family.queueFlags & vk::QueueFlagBits::eGraphics));
    };
    return std::ranges::max_element(families, {}, merit) - families.begin();
}

/// Such a queue runs beside the others. Those for video or optical flow can copy too, but are not made for it.
bool only_copies(const vk::QueueFamilyProperties& family) {
    return (family.queueFlags | vk::QueueFlagBits::eSparseBinding) ==
           (vk::QueueFlagBits::eTransfer | vk::QueueFlagBits::eSparseBinding);
}

}  // namespace

Context::Context(const DeviceOptions& options) : instance(options.validate, options.presents) {
    const size_t index = instance.choose(options.choice);
    physical = &instance.device(index);
    info = instance.describe_devices()[index];
    memory = physical->getMemoryProperties();

    const auto chain =
        physical->getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceVulkan11Properties,
                                 vk::PhysicalDeviceVulkan12Properties, vk::PhysicalDeviceVulkan13Properties>();
    const auto& v11 = chain.get<vk::PhysicalDeviceVulkan11Properties>();
    const auto& v12 = chain.get<vk::PhysicalDeviceVulkan12Properties>();
    const auto& v13 = chain.get<vk::PhysicalDeviceVulkan13Properties>();
    limits = chain.get<vk::PhysicalDeviceProperties2>().properties.limits;
    max_allocation_bytes = std::min(v11.maxMemoryAllocationSize, v13.maxBufferSize);
    max_textures = std::min({kTextureSlots, v12.maxPerStageDescriptorUpdateAfterBindSampledImages,
                             v12.maxPerStageDescriptorUpdateAfterBindSamplers});
    can_require_subgroup_size = bool(v13.requiredSubgroupSizeStages & vk::ShaderStageFlagBits::eCompute);
    subgroup_size = can_require_subgroup_size
                        ? std::clamp(kPreferredSubgroupSize, v13.minSubgroupSize, v13.maxSubgroupSize)
                        : v11.subgroupSize;

    const std::vector<vk::QueueFamilyProperties> families = physical->getQueueFamilyProperties();
    const uint32_t queue_family = choose_queue_family(families);
    queue_families = {queue_family};
    if (const auto copier = std::ranges::find_if(families, only_copies); copier != families.end())
        queue_families.push_back(copier - families.begin());
    timestamp_bits = families[queue_family].timestampValidBits;

    const FeatureChain features = features_to_enable(*physical);
    can_draw = has_drawing_features(features) && families[queue_family].queueFlags & vk::QueueFlagBits::eGraphics;
    has_anisotropy = features.get<vk::PhysicalDeviceFeatures2>().features.samplerAnisotropy;

    const std::vector<vk::ExtensionProperties> offered = physical->enumerateDeviceExtensionProperties();
    std::vector<const char*> extensions;
    const auto enable = [&](const char* name) {
        const bool is_offered = std::ranges::any_of(
            offered, [&](const auto& one) { return one.extensionName.data() == std::string_view(name); });
        if (is_offered) extensions.push_back(name);
        return is_offered;
    };
    if (enable(VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME)) uuid = Uuid(v11.deviceUUID);
    can_present = options.presents && enable(VK_KHR_SWAPCHAIN_EXTENSION_NAME);

    check_file_size_limit(0);
    const float priority = 1;
    std::vector<vk::DeviceQueueCreateInfo> queues;
    queues.reserve(queue_families.size());
    for (const uint32_t family : queue_families)
        queues.push_back({.queueFamilyIndex = family, .queueCount = 1, .pQueuePriorities = &priority});
    device = physical->createDevice({.pNext = &features.get<vk::PhysicalDeviceFeatures2>(),
                                     .queueCreateInfoCount = uint32_t(queues.size()),
                                     .pQueueCreateInfos = queues.data(),
                                     .enabledExtensionCount = uint32_t(extensions.size()),
                                     .ppEnabledExtensionNames = extensions.data()});
    queue = device.getQueue(queue_family, 0);
    copy_queue = device.getQueue(queue_families.back(), 0);
}

void Context::check_file_size_limit(uint64_t bytes) const {
    constexpr uint64_t kDriversOwnBytes = 16 << 20;
    rlimit limit{};
    if (!info.is_gpu && getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes + kDriversOwnBytes > limit.rlim_cur) {
        fail("{} keeps its memory in a file, which would pass the limit of {} bytes; raise that with ulimit -f",
             info.name, limit.rlim_cur);
    }
}

}  // namespace dewdrop::gpu
