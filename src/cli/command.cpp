#include "command.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "core/files.hpp"

namespace dewdrop::cli {
namespace {

template <typename T>
T parse_in_range(const std::string& text, T low, T high, std::string_view kind) {
    T value{};
    const char* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, value);
    if (error != std::errc() || end != last || !(value >= low && value <= high)) {
        throw UsageError(fmt::format("expected {} from {} to {}, found \"{}\"", kind, low, high, text));
    }
    return value;
}

}  // namespace

double Arguments::parse_number(const std::string& text, double low, double high) {
    return parse_in_range(text, low, high, "a number");
}

int64_t Arguments::parse_integer(const std::string& text, int64_t low, int64_t high) {
    return parse_in_range(text, low, high, "a whole number");
}

size_t Arguments::parse_choice(const std::string& text, const std::vector<std::string>& choices) {
    const auto found = std::ranges::find(choices, text);
    if (found == choices.end()) throw UsageError(fmt::format("expected {}, found \"{}\"", listed(choices), text));
    return found - choices.begin();
}

std::string Arguments::listed(const std::vector<std::string>& choices) {
    return fmt::format("{}", fmt::join(choices, "|"));
}

void print_warning(const std::string& message) {
    fmt::print(stderr, "dewdrop: warning: {}\n", message);
}

std::string check_output(const std::string& path, const std::vector<std::string>& allowed) {
    std::string extension = lowercase_extension(path);
    if (std::ranges::count(allowed, extension) == 0) {
        throw UsageError(fmt::format("{}: the output's name must end in one of {}", path, fmt::join(allowed, " ")));
    }
    check_writable(path);
    return extension;
}

}  // namespace dewdrop::cli
