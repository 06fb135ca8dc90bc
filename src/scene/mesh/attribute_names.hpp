#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace dewdrop {

constexpr std::string_view kUvPrefix = "TEXCOORD_";
constexpr std::string_view kColorPrefix = "COLOR_";
constexpr std::string_view kAccessName = "_ACCESS";  ///< What files call `Mesh::access`.
constexpr uint32_t kMaxAttributeSet = 31;

/// The number that follows `prefix` in `name`, if that is all of it.
inline std::optional<uint32_t> set_number(std::string_view name, std::string_view prefix) {
    if (!name.starts_with(prefix)) return std::nullopt;
    const std::string_view digits = name.substr(prefix.size());
    uint32_t number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    const bool is_plain = error == std::errc() && end == digits.end() && (digits[0] != '0' || digits.size() == 1);
    return is_plain ? std::optional(number) : std::nullopt;
}

/// Whether `Mesh::attributes` may hold an attribute with this name and this many components.
inline bool is_extra_attribute(std::string_view name, uint32_t components) {
    if (const auto set = set_number(name, kUvPrefix)) return *set >= 2 && *set <= kMaxAttributeSet && components == 2;
    if (const auto set = set_number(name, kColorPrefix))
        return *set >= 1 && *set <= kMaxAttributeSet && (components == 3 || components == 4);
    return name.starts_with('_') && name != kAccessName && components >= 1 && components <= 4;
}

}  // namespace dewdrop
