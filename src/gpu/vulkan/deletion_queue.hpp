#pragma once

#include <deque>
#include <mutex>

#include "gpu/vulkan/timeline.hpp"

namespace dewdrop::gpu {

/// Puts off freeing a resource until every command that may use it has run.
class DeletionQueue {
public:
    explicit DeletionQueue(const Timeline& timeline) : timeline_(timeline) {}

    /// A handle whose last copy may be dropped on any thread. `release` gets the value when it is safe to free.
    template <typename Value, typename Release>
    std::shared_ptr<const Value> manage(Value value, Release release) {
        return {new Value(std::move(value)), [this, release](const Value* dropped) {
                    const std::scoped_lock lock(mutex_);
                    dropped_.emplace_back([dropped, release] { release(*std::unique_ptr<const Value>(dropped)); });
                }};
    }

    /// What is dropped while commands are being recorded must outlast those too.
    void set_recording(bool is_recording) { is_recording_ = is_recording; }

    /// Frees what the device has finished with.
    void collect() { free_up_to(timeline_.finished()); }
    /// The same, but first waits for all that has been submitted.
    void wait_and_collect();
    /// For when the device is known to be idle, or lost.
    void free_all() { free_up_to(UINT64_MAX); }

private:
    using Deletions = std::vector<std::function<void()>>;

    void free_up_to(uint64_t finished);

    const Timeline& timeline_;
    bool is_recording_ = false;
    std::mutex mutex_;  ///< Guards `dropped_`.
    Deletions dropped_;
    std::deque<std::pair<uint64_t, Deletions>> waiting_;  ///< Each for the submission with that number.
};

}  // namespace dewdrop::gpu
