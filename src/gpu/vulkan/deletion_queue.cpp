#include "gpu/vulkan/deletion_queue.hpp"

#include <utility>

namespace dewdrop::gpu {

void DeletionQueue::wait_and_collect() {
    timeline_.wait(timeline_.submitted());
    collect();
}

void DeletionQueue::free_up_to(uint64_t finished) {
    // Freeing one resource may drop another, as a texture's slot does the texture.
    while (true) {
        if (const std::scoped_lock lock(mutex_); !is_recording_ && !dropped_.empty())
            waiting_.emplace_back(timeline_.submitted(), std::exchange(dropped_, {}));
        if (waiting_.empty() || waiting_.front().first > finished) return;
        for (const auto& deletion : waiting_.front().second) deletion();
        waiting_.pop_front();
    }
}

}  // namespace dewdrop::gpu
