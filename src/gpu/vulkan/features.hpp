#pragma once

#include <string>
#include <vector>

#include <vulkan/vulkan_raii.hpp>

namespace dewdrop::gpu {

using FeatureChain = vk::StructureChain<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan12Features,
                                        vk::PhysicalDeviceVulkan13Features>;

/// What the engine needs that a device lacks, by the specification's names.
std::vector<std::string> missing_features(const vk::raii::PhysicalDevice& device);

/// The features to turn on: all that are needed, and the optional ones that the device has.
FeatureChain features_to_enable(const vk::raii::PhysicalDevice& device);

/// Whether the optional features that the hardware rasteriser uses are all there.
bool has_drawing_features(const FeatureChain& features);

}  // namespace dewdrop::gpu
