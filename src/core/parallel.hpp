#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>

#include <tbb/parallel_for.h>

namespace dewdrop {

/// What an object in a heap block of its own, such as a drawable, counts as among the items below: it misses the cache.
constexpr size_t kItemsPerObject = 4;

/// Calls `visit(index)` for each index below `count`. Between them they handle `items` small things, such as matrices;
/// other threads are woken only if there are enough to repay that.
template <typename Visit>
void for_each_index(size_t count, size_t items, const Visit& visit) {
    constexpr size_t kItemsPerTask = 1024;
    constexpr size_t kMostItemsForOneThread = 16 * kItemsPerTask;
    const size_t grain = std::max<size_t>(count * kItemsPerTask / std::max<size_t>(items, 1), 1);
    const auto visit_range = [&](const tbb::blocked_range<size_t>& range) {
        for (size_t index = range.begin(); index < range.end(); ++index) visit(index);
    };
    if (items <= kMostItemsForOneThread) return visit_range({0, count});
    tbb::parallel_for(tbb::blocked_range<size_t>(0, count, grain), visit_range);
}

/// For images, which one thread cannot copy as fast as memory allows.
inline void copy_in_parallel(std::span<const std::byte> from, void* to) {
    constexpr size_t kBytesPerTask = 1 << 20;
    const auto copy = [&](const tbb::blocked_range<size_t>& range) {
        std::memcpy(static_cast<std::byte*>(to) + range.begin(), &from[range.begin()], range.size());
    };
    if (from.size() > kBytesPerTask)
        return tbb::parallel_for(tbb::blocked_range<size_t>(0, from.size(), kBytesPerTask), copy);
    if (!from.empty()) copy({0, from.size()});
}

}  // namespace dewdrop
