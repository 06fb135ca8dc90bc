#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>

namespace dewdrop::viewer {

/// Hands values from one thread to another. A value that has not been taken is replaced by the next.
template <typename T>
class Mailbox {
public:
    void put(T value) {
        const std::scoped_lock lock(mutex_);
        value_ = std::move(value);
        filled_.notify_one();
    }

    bool is_full() const {
        const std::scoped_lock lock(mutex_);
        return value_.has_value();
    }

    std::optional<T> take() {
        const std::scoped_lock lock(mutex_);
        return std::exchange(value_, std::nullopt);
    }

    /// Waits for a value or a stop, for a day at most.
    std::optional<T> take(const std::stop_token& stop, double seconds = 86400) {
        std::unique_lock lock(mutex_);
        filled_.wait_for(lock, stop, std::chrono::duration<double>(seconds), [this] { return value_.has_value(); });
        return std::exchange(value_, std::nullopt);
    }

private:
    mutable std::mutex mutex_;
    std::condition_variable_any filled_;
    std::optional<T> value_;
};

}  // namespace dewdrop::viewer
