#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "physics/prefetch.hpp"

namespace dewdrop::physics {

/// Threads that share many short loops. A step has hundreds of loops of a few microseconds each, far too short to wake
/// a thread for, so helpers from oneTBB's pool stay and spin for the length of a session. The caller never waits for a
/// helper to arrive: it takes over any share that has not been started.
class Team {
public:
    /// 0 is one thread per core.
    explicit Team(uint32_t max_threads);
    ~Team();

    uint32_t max_threads() const { return static_cast<uint32_t>(shares_.size()); }
    uint32_t threads() const { return threads_; }

    /// Runs `work()` on this thread, with up to `threads` threads for the loops within it.
    template <typename Work>
    void session(uint32_t threads, const Work& work) {
        run_session(threads, &work, [](const void* context) { (*static_cast<const Work*>(context))(); });
    }

    /// Calls `body(begin, end, thread)` on pieces of [0, count) that are about `grain` long, and waits for them all.
    /// Each thread starts on the same part of the range every time, which keeps that data in its cache.
    template <typename Body>
    void for_each(uint32_t count, uint32_t grain, const Body& body) {
        if (threads_ == 1 || count <= grain) return body(0u, count, 0u);
        run_loop({&body, count, (count + grain - 1) / grain,
                  [](const void* context, uint32_t begin, uint32_t end, uint32_t thread) {
                      (*static_cast<const Body*>(context))(begin, end, thread);
                  }});
    }

private:
    struct Loop {
        const void* context;
        uint32_t count;
        uint32_t pieces;
        void (*call)(const void* context, uint32_t begin, uint32_t end, uint32_t thread);
    };

    /// One thread's part of a loop. All that it needs to start is in one cache line.
    struct alignas(kCacheLine) Share {
        std::atomic<uint64_t> pieces{0};  ///< The first unclaimed one in the low half, and the end in the high half.
        Loop loop{};
    };

    struct Pool;

    void run_session(uint32_t threads, const void* context, void (*work)(const void*));
    void run_loop(const Loop& loop);
    void help(uint32_t thread);
    uint32_t drain(uint32_t owner, uint32_t thread);
    uint32_t steal(uint32_t thread);

    std::vector<Share> shares_;
    std::unique_ptr<Pool> pool_;
    uint32_t threads_ = 1;
    std::atomic<bool> in_session_{false};
    std::atomic<bool> out_of_memory_{false};
    alignas(kCacheLine) std::atomic<uint32_t> finished_{0};  ///< Pieces that helpers have done, ever.
    alignas(kCacheLine) uint32_t expected_ = 0;
};

}  // namespace dewdrop::physics
