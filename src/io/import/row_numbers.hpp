#pragma once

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
        constexpr uint32_t kFree = UINT32_MAX;
        std::vector<uint32_t> slots(std::bit_ceil(count + count / 4 + 1), kFree);
        const size_t mask = slots.size() - 1;
        numbers.reserve(count);
        for (size_t index = 0; index < count; ++index) {
            const std::string_view bytes = row(index);
            size_t slot = std::hash<std::string_view>()(bytes) & mask;
            while (slots[slot] != kFree && row(slots[slot]) != bytes) slot = (slot + 1) & mask;
            if (slots[slot] == kFree) {
                slots[slot] = index;
                numbers.push_back(firsts.size());
                firsts.push_back(index);
            } else {
                numbers.push_back(numbers[slots[slot]]);
            }
        }
    }

    std::vector<uint32_t> numbers;  ///< For each row.
    std::vector<uint32_t> firsts;   ///< For each number, the first row that has it.
};

/// The bytes of `count` values in a row.
template <typename T>
std::string_view bytes_at(const T& first, size_t count = 1) {
    return {reinterpret_cast<const char*>(&first), count * sizeof(T)};
}

}  // namespace dewdrop
