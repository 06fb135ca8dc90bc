#pragma once

#include <span>
#include <string>
#include <string_view>

namespace dewdrop::scene_file {

struct NearestName {
    std::string_view name;
    bool is_close = false;  ///< Whether a slip of the fingers would explain the difference.
};

/// The one of `names` that takes the fewest edits to reach from `word`, ignoring case.
NearestName nearest_name(std::string_view word, std::span<const std::string_view> names);

/// Such as: did you mean "fov"? The choices are fov, near, position
std::string suggest(std::string_view word, std::span<const std::string_view> names);

}  // namespace dewdrop::scene_file
