#include "gpu/sort/sorter.hpp"

#include <bit>

#include "count_digits.comp.hpp"
#include "scan_rows.comp.hpp"
#include "scatter_digits.comp.hpp"

namespace dewdrop::gpu {

ScanTable Scanner::table(uint32_t row_length) {
    device_.reserve(numbers_, sizeof(uint32_t) * kScanRows * row_length);
    return {numbers_.address(), row_totals_.address(), row_length};
}

void Scanner::scan(Commands& commands, const ScanTable& table) const {
    commands.dispatch({spirv::scan_rows_comp, {0, 0, 0, device_.subgroup_size()}}, table, {kScanRows, 1, 1});
    commands.barrier();
}

void Sorter::reserve(uint32_t capacity) {
    device_.reserve(spare_, sizeof(uvec2) * capacity);
    device_.reserve(entries_, sizeof(uvec2) * capacity);
}

void Sorter::sort(Commands& commands, Address count) {
    const Constants one_subgroup{0, 0, 0, device_.subgroup_size()};
    // A subgroup goes through its block in turn, so few entries are done soonest in short blocks.
    constexpr uint32_t wanted_blocks = 512, shortest = 64, longest = 1024;
    const uint32_t block = std::clamp(std::bit_ceil(capacity() / wanted_blocks), shortest, longest);
    const uint32_t blocks = groups_for(capacity(), block);
    SortParameters parameters{scanner_.table(blocks), entries_.address(), spare_.address(), count, capacity(), block};
    // An even number of passes leaves the entries where they began.
    for (; parameters.shift < 32; parameters.shift += kDigitBits, std::swap(parameters.from, parameters.to)) {
        commands.dispatch({spirv::count_digits_comp, one_subgroup}, parameters, in_rows(blocks));
        commands.barrier();
        scanner_.scan(commands, parameters.counts);
        commands.dispatch({spirv::scatter_digits_comp, one_subgroup}, parameters, in_rows(blocks));
        commands.barrier();
    }
}

}  // namespace dewdrop::gpu
