#include "gpu/vulkan/downloads.hpp"

#include <dewdrop/error.hpp>

namespace dewdrop::gpu {
namespace {

/// Less than this crosses the bus in about the time that a second queue takes to start.
constexpr uint64_t kLeastBytesForCopyEngine = 1 << 20;

uint64_t total_bytes(std::span<const Extent> sources) {
    uint64_t total = 0;
    for (const Extent& source : sources) total += source.bytes;
    return total;
}

}  // namespace

DownloadState::~DownloadState() {
    try {
        timeline.wait(number);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a lost device copies nothing more.
    }
}

const Pieces& Download::wait() const {
    state_->timeline.wait(state_->number);
    return state_->pieces;
}

Downloads::Downloads(const Context& context, Timeline& timeline, Allocator& allocator, Recorder& recorder)
    : context_(context),
      timeline_(timeline),
      allocator_(allocator),
      recorder_(recorder),
      copy_timeline_(context, context.copy_queue),
      pool_(context.device.createCommandPool({.flags = vk::CommandPoolCreateFlagBits::eResetCommandBuffer,
                                              .queueFamilyIndex = context.queue_families.back()})),
      slots_(context.device.allocateCommandBuffers({.commandPool = *pool_, .commandBufferCount = kSlots})) {}

Buffer Downloads::gather(std::span<const Extent> sources, Memory memory) {
    Buffer whole = allocator_.allocate(total_bytes(sources), memory);
    if (!whole) return whole;
    recorder_.submit([&](Commands& commands) {
        uint64_t offset = 0;
        for (const auto& [buffer, bytes, from] : sources) {
            commands.copy(buffer, whole, bytes, offset, from);
            offset += bytes;
        }
    });
    return whole;
}

Download Downloads::start(std::span<const Extent> sources) {
    const uint64_t total = total_bytes(sources);
    std::shared_ptr<DownloadState> state;
    if (context_.queue_families.size() > 1 && total >= kLeastBytesForCopyEngine) {
        state = std::make_shared<DownloadState>(copy_timeline_, allocator_.allocate(total, Memory::host));
        state->on_device = gather(sources, Memory::transient);
        state->number = send_by_copy_engine(state->on_device.allocation(), state->on_host.allocation());
    } else {
        state = std::make_shared<DownloadState>(timeline_, gather(sources, Memory::host));
        state->number = timeline_.submitted();
    }
    uint64_t offset = 0;
    for (const Extent& source : sources) {
        state->pieces.push_back(state->on_host.mapped<const std::byte>().subspan(offset, source.bytes));
        offset += source.bytes;
    }
    return Download(state);
}

uint64_t Downloads::send_by_copy_engine(const Allocation& from, const Allocation& to) {
    const uint64_t sent = copy_timeline_.submitted();
    if (sent >= kSlots) copy_timeline_.wait(sent + 1 - kSlots);
    const vk::raii::CommandBuffer& commands = slots_[sent % kSlots];
    const vk::MemoryBarrier2 to_host{.srcStageMask = vk::PipelineStageFlagBits2::eCopy,
                                     .srcAccessMask = vk::AccessFlagBits2::eTransferWrite,
                                     .dstStageMask = vk::PipelineStageFlagBits2::eHost,
                                     .dstAccessMask = vk::AccessFlagBits2::eHostRead};
    commands.reset();
    commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    commands.copyBuffer(from.buffer, to.buffer, vk::BufferCopy{from.offset, to.offset, from.size});
    commands.pipelineBarrier2({.memoryBarrierCount = 1, .pMemoryBarriers = &to_host});
    commands.end();
    return copy_timeline_.submit({&*commands, 1}, &timeline_);
}

}  // namespace dewdrop::gpu
