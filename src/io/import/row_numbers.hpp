#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace dewdrop {

/// Numbers the distinct rows of a table from 0, in the order in which they first appear.
struct RowNumbers {
    /// `row` gives the bytes of the row with an index below `count`.
    template <typename Row>
    RowNumbers(size_t count, const Row& row) {
        constexpr size_t kRecentSlots = 1 << 14, kLookAhead = 32;
        // Most rows repeat one that came shortly before, and are found in a table that stays in the cache.
        std::vector<Slot> recent(std::min(kRecentSlots, std::bit_ceil(count))), all(2);
        // Until a row is numbered, its entry holds its hash, so that its slot can be fetched ahead of time.
        numbers.resize(count);
        for (size_t index = 0; index < count; ++index) numbers[index] = std::hash<std::string_view>()(row(index));
        for (size_t index = 0; index < count; ++index) {
            __builtin_prefetch(&all[numbers[std::min(index + kLookAhead, count - 1)] & (all.size() - 1)]);
            const std::string_view bytes = row(index);
            const uint32_t hash = numbers[index];
            const auto matches = [&](const Slot& slot) {
                return slot.number != kFree && slot.hash == hash && row(firsts[slot.number]) == bytes;
            };
            Slot& latest = recent[hash & (recent.size() - 1)];
            if (!matches(latest)) {
                if (2 * firsts.size() >= all.size()) all = doubled(all);
                Slot& slot = find(all, hash, matches);
                if (slot.number == kFree) {
                    slot = {hash, static_cast<uint32_t>(firsts.size())};
                    firsts.push_back(index);
                }
                latest = slot;
            }
            numbers[index] = latest.number;
        }
    }

    std::vector<uint32_t> numbers;  ///< For each row.
    std::vector<uint32_t> firsts;   ///< For each number, the first row that has it.

private:
    static constexpr uint32_t kFree = UINT32_MAX;

    struct Slot {
        uint32_t hash = 0;
        uint32_t number = kFree;
    };

    /// The slot that matches, or else a free one.
    template <typename Matches>
    static Slot& find(std::vector<Slot>& slots, uint32_t hash, const Matches& matches) {
        for (size_t place = hash;; ++place) {
            Slot& slot = slots[place & (slots.size() - 1)];
            if (slot.number == kFree || matches(slot)) return slot;
        }
    }

    static std::vector<Slot> doubled(const std::vector<Slot>& slots) {
        std::vector<Slot> larger(2 * slots.size());
        for (const Slot& slot : slots) {
            if (slot.number != kFree) find(larger, slot.hash, [](const Slot&) { return false; }) = slot;
        }
        return larger;
    }
};

/// The bytes of `count` values in a row.
template <typename T>
std::string_view bytes_at(const T& first, size_t count = 1) {
    return {reinterpret_cast<const char*>(&first), count * sizeof(T)};
}

}  // namespace dewdrop
