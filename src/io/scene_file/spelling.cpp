#include "io/scene_file/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include <fmt/format.h>

namespace dewdrop::scene_file {
namespace {

/// Damerau-Levenshtein: swapping two neighbouring letters is one edit.
size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<size_t> row(to.size() + 1), above(row.size()), two_above(row.size());
    std::iota(row.begin(), row.end(), 0);
    const auto match = [&](size_t i, size_t j) { return std::tolower(uint8_t(from[i - 1])) == to[j - 1]; };
    for (size_t i = 1; i <= from.size(); ++i) {
        two_above.swap(above);
        above.swap(row);
        row[0] = i;
        for (size_t j = 1; j <= to.size(); ++j) {
            row[j] = std::min({above[j - 1] + (match(i, j) ? 0 : 1), above[j] + 1, row[j - 1] + 1});
            if (i > 1 && j > 1 && match(i, j - 1) && match(i - 1, j)) row[j] = std::min(row[j], two_above[j - 2] + 1);
        }
    }
    return row.back();
}

}  // namespace

NearestName nearest_name(std::string_view word, std::span<const std::string_view> names) {
    constexpr size_t kSlip = 2;
    NearestName nearest;
    size_t fewest = SIZE_MAX;
    for (const std::string_view name : names) {
        const size_t edits = edit_distance(word, name);
        if (edits >= fewest) continue;
        fewest = edits;
        nearest = {name, edits <= kSlip};
    }
    return nearest;
}

std::string suggest(std::string_view word, std::span<const std::string_view> names) {
    return fmt::format("did you mean \"{}\"? The choices are {}", nearest_name(word, names).name,
                       fmt::join(names, ", "));
}

}  // namespace dewdrop::scene_file
