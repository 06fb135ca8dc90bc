#include "gpu/vulkan/timeline.hpp"

#include "gpu/vulkan/errors.hpp"

namespace dewdrop::gpu {

Timeline::Timeline(const Context& context, const vk::raii::Queue& queue) : context_(context), queue_(queue) {
    const vk::SemaphoreTypeCreateInfo type{.semaphoreType = vk::SemaphoreType::eTimeline};
    semaphore_ = context.device.createSemaphore({.pNext = &type});
}

uint64_t Timeline::submit(std::span<const vk::CommandBuffer> commands, const Timeline* after,
                          vk::Semaphore also_signal) {
    const uint64_t number = submitted_ + 1;
    const uint32_t waits = after ? 1 : 0;
    const uint32_t signals = also_signal ? 2 : 1;
    const std::array semaphores{*semaphore_, also_signal};
    const std::array numbers{number, uint64_t{0}};
    const vk::PipelineStageFlags every_stage = vk::PipelineStageFlagBits::eAllCommands;
    const vk::TimelineSemaphoreSubmitInfo values{.waitSemaphoreValueCount = waits,
                                                 .pWaitSemaphoreValues = after ? &after->submitted_ : nullptr,
                                                 .signalSemaphoreValueCount = signals,
                                                 .pSignalSemaphoreValues = numbers.data()};
    queue_.submit(vk::SubmitInfo{.pNext = &values,
                                 .waitSemaphoreCount = waits,
                                 .pWaitSemaphores = after ? &*after->semaphore_ : nullptr,
                                 .pWaitDstStageMask = &every_stage,
                                 .commandBufferCount = uint32_t(commands.size()),
                                 .pCommandBuffers = commands.data(),
                                 .signalSemaphoreCount = signals,
                                 .pSignalSemaphores = semaphores.data()});
    return submitted_ = number;
}

void Timeline::wait(uint64_t number) const {
    if (number == 0) return;
    std::ignore = with_clear_errors([&] {
        return context_.device.waitSemaphores({.semaphoreCount = 1, .pSemaphores = &*semaphore_, .pValues = &number},
                                              UINT64_MAX);
    });
}

}  // namespace dewdrop::gpu
