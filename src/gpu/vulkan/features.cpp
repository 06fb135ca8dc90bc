#include "gpu/vulkan/features.hpp"

namespace dewdrop::gpu {
namespace {

/// Calls `visit(name, flag)` for each feature that the engine cannot do without.
template <typename Visit>
void for_each_required(FeatureChain& chain, const Visit& visit) {
    auto& core = chain.get<vk::PhysicalDeviceFeatures2>().features;
    auto& v12 = chain.get<vk::PhysicalDeviceVulkan12Features>();
    auto& v13 = chain.get<vk::PhysicalDeviceVulkan13Features>();
    visit("shaderInt64", core.shaderInt64);
    visit("shaderSampledImageArrayDynamicIndexing", core.shaderSampledImageArrayDynamicIndexing);
    visit("bufferDeviceAddress", v12.bufferDeviceAddress);
    visit("shaderBufferInt64Atomics", v12.shaderBufferInt64Atomics);
    visit("shaderSubgroupExtendedTypes", v12.shaderSubgroupExtendedTypes);
    visit("scalarBlockLayout", v12.scalarBlockLayout);
    visit("runtimeDescriptorArray", v12.runtimeDescriptorArray);
    visit("shaderSampledImageArrayNonUniformIndexing", v12.shaderSampledImageArrayNonUniformIndexing);
    visit("descriptorBindingPartiallyBound", v12.descriptorBindingPartiallyBound);
    visit("descriptorBindingSampledImageUpdateAfterBind", v12.descriptorBindingSampledImageUpdateAfterBind);
    visit("descriptorBindingUpdateUnusedWhilePending", v12.descriptorBindingUpdateUnusedWhilePending);
    visit("timelineSemaphore", v12.timelineSemaphore);
    visit("synchronization2", v13.synchronization2);
    visit("dynamicRendering", v13.dynamicRendering);
    visit("maintenance4", v13.maintenance4);
    visit("subgroupSizeControl", v13.subgroupSizeControl);
    visit("computeFullSubgroups", v13.computeFullSubgroups);
    visit("shaderDemoteToHelperInvocation", v13.shaderDemoteToHelperInvocation);
    visit("shaderTerminateInvocation", v13.shaderTerminateInvocation);
}

FeatureChain available_features(const vk::raii::PhysicalDevice& device) {
    return device.getFeatures2<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan12Features,
                               vk::PhysicalDeviceVulkan13Features>();
}

}  // namespace

std::vector<std::string> missing_features(const vk::raii::PhysicalDevice& device) {
    if (device.getProperties().apiVersion < VK_API_VERSION_1_3) return {"Vulkan 1.3"};

    std::vector<std::string> missing;
    FeatureChain available = available_features(device);
    for_each_required(available, [&](const char* name, vk::Bool32 present) {
        if (!present) missing.emplace_back(name);
    });

    using Operation = vk::SubgroupFeatureFlagBits;
    const auto needed = Operation::eVote | Operation::eBallot | Operation::eArithmetic | Operation::eShuffle;
    const auto properties =
        device.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceSubgroupProperties>();
    if ((properties.get<vk::PhysicalDeviceSubgroupProperties>().supportedOperations & needed) != needed) {
        missing.emplace_back("subgroup vote, ballot, arithmetic and shuffle");
    }
    return missing;
}

FeatureChain features_to_enable(const vk::raii::PhysicalDevice& device) {
    FeatureChain chain;
    for_each_required(chain, [](const char*, vk::Bool32& flag) { flag = VK_TRUE; });

    const vk::PhysicalDeviceFeatures available = device.getFeatures();
    auto& core = chain.get<vk::PhysicalDeviceFeatures2>().features;
    core.samplerAnisotropy = available.samplerAnisotropy;
    core.fragmentStoresAndAtomics = available.fragmentStoresAndAtomics;
    core.fullDrawIndexUint32 = available.fullDrawIndexUint32;
    core.shaderClipDistance = available.shaderClipDistance;
    core.geometryShader = available.geometryShader;  // For gl_PrimitiveID in a fragment shader.
    return chain;
}

bool has_drawing_features(const FeatureChain& features) {
    const auto& core = features.get<vk::PhysicalDeviceFeatures2>().features;
    return core.fragmentStoresAndAtomics && core.fullDrawIndexUint32 && core.shaderClipDistance && core.geometryShader;
}

}  // namespace dewdrop::gpu
