#include "gpu/vulkan/textures.hpp"

#include "core/fail.hpp"

namespace dewdrop::gpu {
namespace {

constexpr float kMaxAnisotropy = 16;

vk::Format vulkan_format(Format format) {
    constexpr std::array formats{vk::Format::eR8G8B8A8Unorm, vk::Format::eR8G8B8A8Srgb,
                                 vk::Format::eR32G32B32A32Sfloat};
    return formats[size_t(format)];
}

vk::SamplerAddressMode address_mode(Addressing addressing) {
    constexpr std::array modes{vk::SamplerAddressMode::eRepeat, vk::SamplerAddressMode::eClampToEdge,
                               vk::SamplerAddressMode::eMirroredRepeat};
    return modes[size_t(addressing)];
}

vk::Extent3D level_extent(const TextureShape& shape, uint32_t level) {
    return {std::max(shape.width >> level, 1u), std::max(shape.height >> level, 1u), 1};
}

uint64_t level_bytes(const TextureShape& shape, uint32_t level) {
    const vk::Extent3D extent = level_extent(shape, level);
    const uint64_t texel_bytes = shape.format == Format::rgba32f ? sizeof(glm::vec4) : sizeof(uint32_t);
    return texel_bytes * extent.width * extent.height;
}

}  // namespace

uint32_t TextureSlot::index() const {
    return lease_->index;
}

Texture create_texture(const Context& context, Allocator& allocator, const TextureShape& shape) {
    if (std::max(shape.width, shape.height) > context.limits.maxImageDimension2D) {
        fail("an image of {}x{} is over {}'s limit of {} each way; scale it down", shape.width, shape.height,
             context.info.name, context.limits.maxImageDimension2D);
    }
    vk::raii::Image image =
        context.device.createImage({.imageType = vk::ImageType::e2D,
                                    .format = vulkan_format(shape.format),
                                    .extent = level_extent(shape, 0),
                                    .mipLevels = shape.levels,
                                    .arrayLayers = 1,
                                    .usage = vk::ImageUsageFlagBits::eSampled | vk::ImageUsageFlagBits::eTransferDst});
    std::unique_ptr<DriverMemory> memory = allocator.allocate_memory(image.getMemoryRequirements(), Memory::device);
    image.bindMemory(*memory->handle(), 0);
    vk::raii::ImageView view =
        context.device.createImageView({.image = *image,
                                        .viewType = vk::ImageViewType::e2D,
                                        .format = vulkan_format(shape.format),
                                        .subresourceRange = {vk::ImageAspectFlagBits::eColor, 0, shape.levels, 0, 1}});
    return allocator.deletions().manage(ImageStorage{shape, std::move(memory), std::move(image), std::move(view)},
                                        [](const ImageStorage&) {});
}

std::vector<vk::BufferImageCopy> level_regions(const TextureShape& shape, uint64_t offset) {
    std::vector<vk::BufferImageCopy> regions;
    for (uint32_t level = 0; level < shape.levels; ++level) {
        regions.push_back({.bufferOffset = offset,
                           .imageSubresource = {vk::ImageAspectFlagBits::eColor, level, 0, 1},
                           .imageExtent = level_extent(shape, level)});
        offset += level_bytes(shape, level);
    }
    return regions;
}

void change_layout(const vk::raii::CommandBuffer& commands, vk::Image image, vk::ImageLayout from, vk::ImageLayout to) {
    const vk::ImageMemoryBarrier2 barrier{
        .srcStageMask = vk::PipelineStageFlagBits2::eAllCommands,
        .srcAccessMask = vk::AccessFlagBits2::eMemoryWrite,
        .dstStageMask = vk::PipelineStageFlagBits2::eAllCommands,
        .dstAccessMask = vk::AccessFlagBits2::eMemoryRead | vk::AccessFlagBits2::eMemoryWrite,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {vk::ImageAspectFlagBits::eColor, 0, VK_REMAINING_MIP_LEVELS, 0, 1}};
    commands.pipelineBarrier2({.imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &barrier});
}

uint64_t texture_bytes(const TextureShape& shape) {
    uint64_t bytes = 0;
    for (uint32_t level = 0; level < shape.levels; ++level) bytes += level_bytes(shape, level);
    return bytes;
}

TextureArray::TextureArray(const Context& context, DeletionQueue& deletions)
    : context_(context), deletions_(deletions), free_slots_(context.max_textures) {
    const vk::DescriptorPoolSize size{vk::DescriptorType::eCombinedImageSampler, context.max_textures};
    const vk::DescriptorSetLayoutBinding binding{.descriptorType = size.type,
                                                 .descriptorCount = size.descriptorCount,
                                                 .stageFlags = vk::ShaderStageFlagBits::eAll};
    const vk::DescriptorBindingFlags flags = vk::DescriptorBindingFlagBits::ePartiallyBound |
                                             vk::DescriptorBindingFlagBits::eUpdateAfterBind |
                                             vk::DescriptorBindingFlagBits::eUpdateUnusedWhilePending;
    const vk::DescriptorSetLayoutBindingFlagsCreateInfo flags_info{.bindingCount = 1, .pBindingFlags = &flags};
    layout_ =
        context.device.createDescriptorSetLayout({.pNext = &flags_info,
                                                  .flags = vk::DescriptorSetLayoutCreateFlagBits::eUpdateAfterBindPool,
                                                  .bindingCount = 1,
                                                  .pBindings = &binding});
    using PoolFlag = vk::DescriptorPoolCreateFlagBits;
    pool_ = context.device.createDescriptorPool({.flags = PoolFlag::eUpdateAfterBind | PoolFlag::eFreeDescriptorSet,
                                                 .maxSets = 1,
                                                 .poolSizeCount = 1,
                                                 .pPoolSizes = &size});
    set_ = std::move(context.device.allocateDescriptorSets(
        {.descriptorPool = *pool_, .descriptorSetCount = 1, .pSetLayouts = &*layout_})[0]);
}

TextureSlot TextureArray::bind(const Texture& texture, const Sampling& sampling) {
    const vk::DescriptorImageInfo image{sampler(sampling), *texture->view, vk::ImageLayout::eShaderReadOnlyOptimal};
    std::optional<uint64_t> slot = free_slots_.take(1);
    if (!slot) {
        deletions_.wait_and_collect();
        slot = free_slots_.take(1);
    }
    if (!slot) fail("the scene uses more than {} textures; combine some into atlases", context_.max_textures);
    const auto index = static_cast<uint32_t>(*slot);
    context_.device.updateDescriptorSets(
        vk::WriteDescriptorSet{.dstSet = *set_,
                               .dstArrayElement = index,
                               .descriptorCount = 1,
                               .descriptorType = vk::DescriptorType::eCombinedImageSampler,
                               .pImageInfo = &image},
        {});
    return TextureSlot(deletions_.manage(SlotLease{texture, index},
                                         [this](const SlotLease& lease) { free_slots_.give_back(lease.index, 1); }));
}

vk::Sampler TextureArray::sampler(const Sampling& sampling) {
    const vk::SamplerCreateInfo info{.magFilter = sampling.smooth ? vk::Filter::eLinear : vk::Filter::eNearest,
                                     .minFilter = sampling.smooth_minified ? vk::Filter::eLinear : vk::Filter::eNearest,
                                     .mipmapMode = sampling.mipmaps == MipmapMode::linear
                                                       ? vk::SamplerMipmapMode::eLinear
                                                       : vk::SamplerMipmapMode::eNearest,
                                     .addressModeU = address_mode(sampling.u),
                                     .addressModeV = address_mode(sampling.v),
                                     // Anisotropy would override a nearest filter on most devices.
                                     .anisotropyEnable = sampling.anisotropic && sampling.smooth &&
                                                         sampling.smooth_minified && context_.has_anisotropy,
                                     .maxAnisotropy = std::min(kMaxAnisotropy, context_.limits.maxSamplerAnisotropy),
                                     // Vulkan's way to use no mipmaps, and still to tell magnifying from minifying.
                                     .maxLod = sampling.mipmaps == MipmapMode::none ? 0.25f : VK_LOD_CLAMP_NONE};
    return *samplers_.try_emplace(sampling, context_.device, info).first->second;
}

}  // namespace dewdrop::gpu
