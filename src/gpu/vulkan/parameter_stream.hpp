#pragma once

#include "gpu/vulkan/uploads.hpp"

namespace dewdrop::gpu {

/// The parameters of one run's commands, in a uniform buffer that is descriptor set 1. Unlike push constants they can
/// be large, and unlike memory behind an address they reach shaders through the constant cache.
class ParameterStream {
public:
    ParameterStream(const Context& context, Allocator& allocator);

    /// Returns the dynamic offset at which to bind the set.
    uint32_t add(Parameters parameters);
    void send(Uploads& uploads) const { uploads.add(buffer_, 0, bytes_); }
    void clear() { bytes_.clear(); }

    vk::DescriptorSetLayout layout() const { return *layout_; }
    vk::DescriptorSet set() const { return *set_; }

private:
    uint32_t alignment_;
    Buffer buffer_;
    std::vector<std::byte> bytes_;
    vk::raii::DescriptorSetLayout layout_{nullptr};
    vk::raii::DescriptorPool pool_{nullptr};
    vk::raii::DescriptorSet set_{nullptr};
};

}  // namespace dewdrop::gpu
