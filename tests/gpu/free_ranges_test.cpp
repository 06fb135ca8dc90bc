#include "gpu/free_ranges.hpp"

#include <algorithm>
#include <random>
#include <vector>

#include <gtest/gtest.h>

namespace dewdrop::gpu {
namespace {

TEST(FreeRanges, NeverOverlapsAndRefusesOnlyWhenNothingFits) {
    constexpr uint64_t size = 512;
    FreeRanges ranges(size);
    std::vector<char> used(size, 0);
    std::vector<std::pair<uint64_t, uint64_t>> taken;
    std::mt19937 random(1);
    for (int step = 0; step < 5000; ++step) {
        if (taken.empty() || random() % 5 < 3) {
            const uint64_t length = 1 + random() % 40;
            const auto offset = ranges.take(length);
            ASSERT_EQ(offset.has_value(), std::search_n(used.begin(), used.end(), length, 0) != used.end());
            if (!offset) continue;
            ASSERT_LE(*offset + length, size);
            ASSERT_EQ(std::count(&used[*offset], &used[*offset] + length, 1), 0);
            std::fill_n(&used[*offset], length, 1);
            taken.emplace_back(*offset, length);
        } else {
            std::swap(taken[random() % taken.size()], taken.back());
            ranges.give_back(taken.back().first, taken.back().second);
            std::fill_n(&used[taken.back().first], taken.back().second, 0);
            taken.pop_back();
        }
        ASSERT_EQ(ranges.all_free(), taken.empty());
    }
}

}  // namespace
}  // namespace dewdrop::gpu
