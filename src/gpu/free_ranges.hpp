#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace dewdrop::gpu {

/// The unused parts of a block of memory. It hands out the smallest that fits and joins neighbours that come back.
class FreeRanges {
public:
    explicit FreeRanges(uint64_t size) : size_(size) { insert(0, size); }

    /// The offset of `size` bytes, if there is room.
    std::optional<uint64_t> take(uint64_t size);
    void give_back(uint64_t offset, uint64_t size);
    bool all_free() const { return !by_size_.empty() && by_size_.begin()->first == size_; }

private:
    void insert(uint64_t offset, uint64_t size);
    void erase(uint64_t offset, uint64_t size);

    uint64_t size_;
    std::map<uint64_t, uint64_t> size_by_offset_;
    std::set<std::pair<uint64_t, uint64_t>> by_size_;  ///< Size, then offset.
};

}  // namespace dewdrop::gpu
