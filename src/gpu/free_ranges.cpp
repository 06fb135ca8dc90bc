#include "gpu/free_ranges.hpp"

namespace dewdrop::gpu {

std::optional<uint64_t> FreeRanges::take(uint64_t size) {
    const auto fit = by_size_.lower_bound({size, 0});
    if (fit == by_size_.end()) return std::nullopt;
    const auto [free_size, offset] = *fit;
    erase(offset, free_size);
    if (free_size > size) insert(offset + size, free_size - size);
    return offset;
}

void FreeRanges::give_back(uint64_t offset, uint64_t size) {
    if (const auto after = size_by_offset_.find(offset + size); after != size_by_offset_.end()) {
        size += after->second;
        erase(after->first, after->second);
    }
    if (const auto after = size_by_offset_.lower_bound(offset); after != size_by_offset_.begin()) {
        const auto [before_offset, before_size] = *std::prev(after);
        if (before_offset + before_size == offset) {
            erase(before_offset, before_size);
            offset = before_offset;
            size += before_size;
        }
    }
    insert(offset, size);
}

void FreeRanges::insert(uint64_t offset, uint64_t size) {
    size_by_offset_.emplace(offset, size);
    by_size_.emplace(size, offset);
}

void FreeRanges::erase(uint64_t offset, uint64_t size) {
    size_by_offset_.erase(offset);
    by_size_.erase({size, offset});
}

}  // namespace dewdrop::gpu
