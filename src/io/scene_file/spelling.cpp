#include "io/scene_file/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include <fmt/format.h>

namespace dewdrop::scene_file {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const unsigned char letter : from) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i < row.size(); ++i) {
            const size_t replaced = diagonal + (std::tolower(letter) == to[i - 1] ? 0 : 1);
            diagonal = row[i];
            row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

NearestName nearest_name(std::string_view word, std::span<const std::string_view> names) {
    constexpr size_t kSlip = 2;  // Two swapped letters count as two edits.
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
