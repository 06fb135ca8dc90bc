#include "gpu/vulkan/downloads.hpp"

#include "gpu/vulkan/errors.hpp"

namespace dewdrop::gpu {

Downloads::Downloads(const Context& context, Allocator& allocator)
    : context_(context),
      allocator_(allocator),
      pool_(context.device.createCommandPool({.flags = vk::CommandPoolCreateFlagBits::eResetCommandBuffer,
                                              .queueFamilyIndex = context.queue_families.back()})),
      slots_{make_slot(), make_slot()} {}

Downloads::Slot Downloads::make_slot() const {
    return {std::move(context_.device.allocateCommandBuffers({.commandPool = *pool_, .commandBufferCount = 1})[0]),
            context_.device.createFence({})};
}

void Downloads::stage(Commands& commands, std::span<const Extent> sources) {
    // The second slot takes memory only if it is needed.
    const std::future<void>& last = slots_[current_].received;
    if (last.valid() && last.wait_for(std::chrono::seconds(0)) != std::future_status::ready) current_ = 1 - current_;
    Slot& slot = slots_[current_];
    if (slot.received.valid()) slot.received.get();

    uint64_t total = 0;
    for (const Extent& source : sources) total += source.bytes;
    if (slot.on_host.size() < total) {
        slot.on_device = slot.on_host = {};
        slot.on_device = allocator_.allocate(total, Memory::device);
        slot.on_host = allocator_.allocate(total, Memory::host);
    }
    slot.pieces.clear();
    uint64_t offset = 0;
    for (const auto& [buffer, bytes] : sources) {
        commands.copy(buffer, slot.on_device, bytes, offset);
        slot.pieces.push_back(slot.on_host.mapped<const std::byte>().subspan(offset, bytes));
        offset += bytes;
    }
}

void Downloads::send(Receiver receive) {
    Slot& slot = slots_[current_];
    const Allocation &from = slot.on_device.allocation(), &to = slot.on_host.allocation();
    const auto bytes = uint64_t(std::to_address(slot.pieces.back().end()) - to.mapping);
    const vk::MemoryBarrier2 to_host{.srcStageMask = vk::PipelineStageFlagBits2::eCopy,
                                     .srcAccessMask = vk::AccessFlagBits2::eTransferWrite,
                                     .dstStageMask = vk::PipelineStageFlagBits2::eHost,
                                     .dstAccessMask = vk::AccessFlagBits2::eHostRead};
    slot.commands.reset();
    slot.commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    slot.commands.copyBuffer(from.buffer, to.buffer, vk::BufferCopy{from.offset, to.offset, bytes});
    slot.commands.pipelineBarrier2({.memoryBarrierCount = 1, .pMemoryBarriers = &to_host});
    slot.commands.end();
    context_.device.resetFences(*slot.arrived);
    context_.copy_queue.submit(vk::SubmitInfo{.commandBufferCount = 1, .pCommandBuffers = &*slot.commands},
                               *slot.arrived);

    slot.received = std::async(std::launch::async, [this, &slot, receiver = std::move(receive)] {
        receiver([&] {
            std::ignore =
                with_clear_errors([&] { return context_.device.waitForFences(*slot.arrived, VK_TRUE, UINT64_MAX); });
            return slot.pieces;
        });
    });
}

}  // namespace dewdrop::gpu
