#pragma once

#include <map>

#include "gpu/vulkan/allocator.hpp"

namespace dewdrop::gpu {

struct ImageStorage {
    TextureShape shape;
    std::unique_ptr<DriverMemory> memory;
    vk::raii::Image image;
    vk::raii::ImageView view;
};

struct SlotLease {
    Texture texture;
    uint32_t index = 0;
};

Texture create_texture(const Context& context, Allocator& allocator, const TextureShape& shape);

/// Of all its levels, after every earlier command and before every later one.
void change_layout(const vk::raii::CommandBuffer& commands, vk::Image image, vk::ImageLayout from, vk::ImageLayout to);

/// Where each level lies in tightly packed texels that start at `offset`.
std::vector<vk::BufferImageCopy> level_regions(const TextureShape& shape, uint64_t offset);
uint64_t texture_bytes(const TextureShape& shape);

/// The one array of textures that every shader sees, as descriptor set 0.
class TextureArray {
public:
    TextureArray(const Context& context, DeletionQueue& deletions);

    TextureSlot bind(const Texture& texture, const Sampling& sampling);
    vk::DescriptorSetLayout layout() const { return *layout_; }
    vk::DescriptorSet set() const { return *set_; }

private:
    vk::Sampler sampler(const Sampling& sampling);

    const Context& context_;
    DeletionQueue& deletions_;
    std::map<Sampling, vk::raii::Sampler> samplers_;
    vk::raii::DescriptorSetLayout layout_{nullptr};
    vk::raii::DescriptorPool pool_{nullptr};
    vk::raii::DescriptorSet set_{nullptr};
    FreeRanges free_slots_;
};

}  // namespace dewdrop::gpu
