#include "gpu/vulkan/instance.hpp"

#include <algorithm>
#include <cstdlib>

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include "core/fail.hpp"
#include "core/whole_number.hpp"
#include "gpu/cuda.hpp"
#include "gpu/vulkan/features.hpp"

namespace dewdrop::gpu {
namespace {

constexpr const char* kDriverAdvice =
    "Install your GPU's Vulkan driver or, with no GPU, mesa-vulkan-drivers 24 or newer (on Debian 12: apt-get install "
    "-t bookworm-backports mesa-vulkan-drivers)";
constexpr const char* kValidationLayer = "VK_LAYER_KHRONOS_validation";
constexpr std::array kSurfaceExtensions{"VK_KHR_surface", "VK_KHR_xcb_surface", "VK_KHR_xlib_surface",
                                        "VK_KHR_wayland_surface"};

vk::raii::Context open_loader() {
    try {
        return {};
    } catch (const std::runtime_error&) {
        fail("the Vulkan loader (libvulkan.so.1) was not found. Install libvulkan1");
    }
}

vk::raii::Instance create_instance(const vk::raii::Context& loader, bool validate, bool presents) {
    const vk::ApplicationInfo application{.pEngineName = "Dewdrop", .apiVersion = VK_API_VERSION_1_3};
    const auto synchronization = vk::ValidationFeatureEnableEXT::eSynchronizationValidation;
    const vk::ValidationFeaturesEXT checks{.enabledValidationFeatureCount = 1,
                                           .pEnabledValidationFeatures = &synchronization};
    vk::InstanceCreateInfo info{.pApplicationInfo = &application};
    std::vector<const char*> extensions;
    if (validate) {
        info.pNext = &checks;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &kValidationLayer;
        extensions = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    }
    for (const auto& offered :
         presents ? loader.enumerateInstanceExtensionProperties() : std::vector<vk::ExtensionProperties>()) {
        const std::string_view name = offered.extensionName.data();
        std::ranges::copy_if(kSurfaceExtensions, std::back_inserter(extensions),
                             [&](const char* own) { return own == name; });
    }
    info.enabledExtensionCount = extensions.size();
    info.ppEnabledExtensionNames = extensions.data();
    try {
        return {loader, info};
    } catch (const vk::LayerNotPresentError&) {
        fail("Vulkan's validation layers were not found. Install vulkan-validationlayers");
    } catch (const vk::SystemError& error) {
        fail("no Vulkan driver was found ({}). {}", error.what(), kDriverAdvice);
    }
}

DeviceInfo describe(const vk::raii::PhysicalDevice& device) {
    const auto chain = device.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceDriverProperties>();
    const auto& properties = chain.get<vk::PhysicalDeviceProperties2>().properties;
    const auto& driver = chain.get<vk::PhysicalDeviceDriverProperties>();
    DeviceInfo info{.name = properties.deviceName.data(),
                    .driver = fmt::format("{} {}", driver.driverName.data(), driver.driverInfo.data()),
                    .is_gpu = properties.deviceType != vk::PhysicalDeviceType::eCpu,
                    .missing_features = missing_features(device)};
    for (const vk::MemoryHeap& heap : device.getMemoryProperties().memoryHeaps) {
        if (heap.flags & vk::MemoryHeapFlagBits::eDeviceLocal) {
            info.memory_bytes = std::max<uint64_t>(info.memory_bytes, heap.size);
        }
    }
    return info;
}

std::optional<size_t> find_cuda_card(size_t ordinal, std::span<const vk::raii::PhysicalDevice> devices) {
    const std::vector<Uuid> cards = Cuda::cards();
    for (size_t index = 0; ordinal < cards.size() && index < devices.size(); ++index) {
        const auto chain =
            devices[index].getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceIDProperties>();
        if (Uuid(chain.get<vk::PhysicalDeviceIDProperties>().deviceUUID) == cards[ordinal]) return index;
    }
    return std::nullopt;
}

std::vector<size_t> devices_matching(const std::string& choice, const std::vector<DeviceInfo>& devices,
                                     std::span<const vk::raii::PhysicalDevice> handles) {
    if (const auto index = whole_number_in(choice); index && *index < devices.size()) return {*index};
    constexpr std::string_view kCuda = "cuda:";
    if (const auto ordinal = whole_number_in(choice.starts_with(kCuda) ? choice.substr(kCuda.size()) : "")) {
        if (const auto index = find_cuda_card(*ordinal, handles)) return {*index};
        fail("there is no device \"{}\" that both CUDA and Vulkan know; see `nvidia-smi` and `dewdrop devices`",
             choice);
    }
    if (choice != "auto" && choice != "cpu" && choice != "gpu") {
        fail("there is no device \"{}\": choose auto, cpu, gpu, cuda:N or an index below {} from `dewdrop devices`",
             choice, devices.size());
    }
    // On a shared machine this names the program's own cards, and Vulkan takes no notice of it.
    if (choice != "cpu" && std::ranges::count(devices, true, &DeviceInfo::is_gpu) > 1 &&
        std::getenv("CUDA_VISIBLE_DEVICES")) {
        if (const auto index = find_cuda_card(0, handles)) return {*index};
    }
    std::vector<size_t> matches;
    for (size_t index = 0; index < devices.size(); ++index) {
        if (choice == "auto" || devices[index].is_gpu == (choice == "gpu")) matches.push_back(index);
    }
    if (matches.empty()) fail("there is no Vulkan device of the kind \"{}\". {}", choice, kDriverAdvice);
    return matches;
}

/// NVIDIA's driver takes thread-local storage each time it is loaded and never gives it back, so that after some thirty
/// instances in turn it can no longer be loaded. This keeps it in memory.
void keep_driver_loaded() {
    std::vector<std::string> names;
    dl_iterate_phdr(
        [](dl_phdr_info* library, size_t, void* list) {
            static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
            return 0;
        },
        &names);
    for (const std::string& name : names) {
        if (name.find("nvidia") != std::string::npos) dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
}

}  // namespace

Instance::Instance(bool validate, bool presents)
    : loader_(open_loader()), instance_(create_instance(loader_, validate, presents)) {
    if (validate) {
        using Severity = vk::DebugUtilsMessageSeverityFlagBitsEXT;
        using Type = vk::DebugUtilsMessageTypeFlagBitsEXT;
        messenger_ = instance_.createDebugUtilsMessengerEXT({.messageSeverity = Severity::eWarning | Severity::eError,
                                                             .messageType = Type::eValidation | Type::ePerformance,
                                                             .pfnUserCallback = collect,
                                                             .pUserData = this});
    }
    try {
        devices_ = instance_.enumeratePhysicalDevices();
    } catch (const vk::SystemError& error) {
        fail("no Vulkan driver found a device ({}). {}", error.what(), kDriverAdvice);
    }
    keep_driver_loaded();
}

std::vector<DeviceInfo> Instance::describe_devices() const {
    std::vector<DeviceInfo> devices(devices_.size());
    std::transform(devices_.begin(), devices_.end(), devices.begin(), describe);
    return devices;
}

size_t Instance::choose(const std::string& choice) const {
    const std::vector<DeviceInfo> devices = describe_devices();
    const std::vector<size_t> matches = devices_matching(choice, devices, devices_);
    const auto merit = [&](size_t index) {
        const bool discrete = devices_[index].getProperties().deviceType == vk::PhysicalDeviceType::eDiscreteGpu;
        return std::tuple(devices[index].missing_features.empty(), devices[index].is_gpu, discrete);
    };
    const size_t best = *std::max_element(matches.begin(), matches.end(),
                                          [&](size_t one, size_t other) { return merit(one) < merit(other); });
    if (!devices[best].missing_features.empty()) {
        fail("no usable Vulkan device: {} ({}) lacks {}. {}", devices[best].name, devices[best].driver,
             fmt::join(devices[best].missing_features, ", "), kDriverAdvice);
    }
    return best;
}

void Instance::check_validation() const {
    const std::scoped_lock lock(messages_mutex_);
    if (!messages_.empty()) fail("Vulkan validation failed:{}", std::exchange(messages_, {}));
}

VkBool32 Instance::collect(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                           const VkDebugUtilsMessengerCallbackDataEXT* data, void* self) {
    auto& instance = *static_cast<Instance*>(self);
    const std::scoped_lock lock(instance.messages_mutex_);
    instance.messages_ += fmt::format("\n{}", data->pMessage);
    return VK_FALSE;
}

}  // namespace dewdrop::gpu

std::vector<dewdrop::DeviceInfo> dewdrop::list_devices() {
    return gpu::Instance(false).describe_devices();
}
