#include "gpu/vulkan/parameter_stream.hpp"

#include "core/fail.hpp"

namespace dewdrop::gpu {
namespace {

constexpr uint64_t kStreamBytes = 8 << 20;

}  // namespace

ParameterStream::ParameterStream(const Context& context, Allocator& allocator)
    : alignment_(context.limits.minUniformBufferOffsetAlignment),
      buffer_(allocator.allocate(kStreamBytes, Memory::device, true)) {
    const vk::DescriptorPoolSize size{vk::DescriptorType::eUniformBufferDynamic, 1};
    const vk::DescriptorSetLayoutBinding binding{
        .descriptorType = size.type, .descriptorCount = 1, .stageFlags = vk::ShaderStageFlagBits::eAll};
    layout_ = context.device.createDescriptorSetLayout({.bindingCount = 1, .pBindings = &binding});
    pool_ = context.device.createDescriptorPool({.flags = vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet,
                                                 .maxSets = 1,
                                                 .poolSizeCount = 1,
                                                 .pPoolSizes = &size});
    set_ = std::move(context.device.allocateDescriptorSets(
        {.descriptorPool = *pool_, .descriptorSetCount = 1, .pSetLayouts = &*layout_})[0]);

    const vk::DescriptorBufferInfo window{buffer_.allocation().buffer, 0, Parameters::kMaxBytes};
    context.device.updateDescriptorSets(
        vk::WriteDescriptorSet{
            .dstSet = *set_, .descriptorCount = 1, .descriptorType = size.type, .pBufferInfo = &window},
        {});
}

uint32_t ParameterStream::add(Parameters parameters) {
    const size_t offset = groups_for(bytes_.size(), alignment_) * alignment_;
    if (offset + Parameters::kMaxBytes > kStreamBytes) fail("too many commands for one run of the device");
    bytes_.resize(offset);
    bytes_.insert(bytes_.end(), parameters.bytes().begin(), parameters.bytes().end());
    return offset;
}

}  // namespace dewdrop::gpu
