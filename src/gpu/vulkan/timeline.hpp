#pragma once

#include "gpu/vulkan/context.hpp"

namespace dewdrop::gpu {

/// A queue whose submissions are numbered from 1, on a timeline semaphore.
class Timeline {
public:
    Timeline(const Context& context, const vk::raii::Queue& queue);

    /// Returns the submission's number. It starts once all that `after` has been given so far has finished.
    uint64_t submit(std::span<const vk::CommandBuffer> commands, const Timeline* after = nullptr,
                    vk::Semaphore also_signal = nullptr);
    uint64_t submitted() const { return submitted_; }

    // Any thread may call these two.
    uint64_t finished() const { return semaphore_.getCounterValue(); }
    void wait(uint64_t number) const;

private:
    const Context& context_;
    const vk::raii::Queue& queue_;
    vk::raii::Semaphore semaphore_{nullptr};
    uint64_t submitted_ = 0;
};

}  // namespace dewdrop::gpu
