#pragma once

#include <cstddef>

namespace dewdrop::physics {

constexpr size_t kCacheLine = 64;

/// Asks for the first `bytes` of an item to be brought into the cache.
template <typename Item>
void prefetch(const Item* item, size_t bytes = sizeof(Item)) {
    const auto* start = reinterpret_cast<const char*>(item);
    for (size_t offset = 0; offset < bytes; offset += kCacheLine) __builtin_prefetch(start + offset);
    __builtin_prefetch(start + bytes - 1);
    asm volatile("");  // GCC takes a function that only prefetches to have no effect, and drops calls to it.
}

}  // namespace dewdrop::physics
