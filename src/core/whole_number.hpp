#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace dewdrop {

/// The number, if the text is nothing but its digits.
inline std::optional<size_t> whole_number_in(std::string_view text) {
    size_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

}  // namespace dewdrop
