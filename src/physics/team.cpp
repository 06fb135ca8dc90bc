#include "physics/team.hpp"

#include <algorithm>
#include <new>
#include <thread>

#include <emmintrin.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

namespace dewdrop::physics {

namespace {

/// Spins, and offers the core to others once the wait turns out to be long.
void wait_a_moment(uint32_t spins) {
    constexpr uint32_t kSpinsBeforeYield = 4096;
    if (spins < kSpinsBeforeYield) {
        _mm_pause();
    } else {
        std::this_thread::yield();
    }
}

uint32_t usable_threads(uint32_t wanted) {
    const size_t allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    const auto cores = static_cast<uint32_t>(std::min<size_t>(tbb::this_task_arena::max_concurrency(), allowed));
    return wanted == 0 ? cores : std::min(wanted, cores);
}

}  // namespace

struct Team::Pool {
    tbb::task_group helpers;
};

Team::Team(uint32_t max_threads) : shares_(usable_threads(max_threads)) {}

Team::~Team() = default;

void Team::run_session(uint32_t threads, const void* context, void (*work)(const void*)) {
    threads = std::min(threads, max_threads());
    if (threads <= 1) return work(context);

    if (!pool_) pool_ = std::make_unique<Pool>();
    threads_ = threads;
    in_session_ = true;
    const auto finish = [this] {
        in_session_ = false;
        pool_->helpers.wait();
        threads_ = 1;
    };
    try {
        for (uint32_t thread = 1; thread < threads; ++thread) pool_->helpers.run([this, thread] { help(thread); });
        work(context);
    } catch (...) {
        finish();
        throw;
    }
    finish();
}

void Team::run_loop(const Loop& loop) {
    for (uint64_t thread = threads_; thread-- > 0;) {
        shares_[thread].loop = loop;
        const uint64_t first = loop.pieces * thread / threads_;
        const uint64_t end = loop.pieces * (thread + 1) / threads_;
        shares_[thread].pieces.store(end << 32 | first, std::memory_order_release);
    }
    expected_ += loop.pieces - drain(0, 0);
    for (uint32_t spins = 0; finished_.load(std::memory_order_acquire) != expected_; ++spins) {
        if (spins == 0) expected_ -= steal(0);
        wait_a_moment(spins);
    }
    if (out_of_memory_.load(std::memory_order_relaxed)) {
        out_of_memory_ = false;
        throw std::bad_alloc();
    }
}

void Team::help(uint32_t thread) {
    for (uint32_t spins = 0; in_session_.load(std::memory_order_relaxed); ++spins) {
        const uint32_t done = drain(thread, thread);
        if (done == 0) {
            wait_a_moment(spins);
            continue;
        }
        finished_.fetch_add(done, std::memory_order_release);
        if (const uint32_t stolen = steal(thread)) finished_.fetch_add(stolen, std::memory_order_release);
        spins = 0;
    }
}

uint32_t Team::steal(uint32_t thread) {
    uint32_t done = 0;
    for (uint32_t offset = 1; offset < threads_; ++offset) done += drain((thread + offset) % threads_, thread);
    return done;
}

// The owner takes pieces from the front and others from the back. A claimed piece keeps its loop from ending, so the
// loop may be read after the claim.
uint32_t Team::drain(uint32_t owner, uint32_t thread) {
    Share& share = shares_[owner];
    for (uint32_t done = 0;;) {
        uint64_t pieces = share.pieces.load(std::memory_order_relaxed);
        const uint64_t first = static_cast<uint32_t>(pieces);
        const uint64_t end = pieces >> 32;
        if (first >= end) return done;
        const uint64_t rest = owner == thread ? pieces + 1 : pieces - (uint64_t{1} << 32);
        if (!share.pieces.compare_exchange_weak(pieces, rest, std::memory_order_acquire)) continue;

        const Loop& loop = share.loop;
        const uint64_t piece = owner == thread ? first : end - 1;
        try {
            loop.call(loop.context, piece * loop.count / loop.pieces, (piece + 1) * loop.count / loop.pieces, thread);
        } catch (const std::bad_alloc&) {
            out_of_memory_ = true;
        }
        ++done;
    }
}

}  // namespace dewdrop::physics
