#include "arguments.hpp"

#include <algorithm>
#include <charconv>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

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

void Arguments::required(const std::string& names, const std::string& value, std::string& out,
                         const std::string& help) {
    app_.add_option(names, out, help)->type_name(value)->required();
}

void Arguments::flag(const std::string& names, bool& out, const std::string& help) {
    app_.add_flag_callback(
        names, [&out] { out = true; }, help);
}

void Arguments::repeated(const std::string& names, const std::string& value, std::vector<std::string>& out,
                         const std::string& help) {
    const auto keep = [&out](const CLI::results_t& results) {
        out = results;
        return true;
    };
    app_.add_option(names, keep, help)->type_name(value)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void Arguments::option(const std::string& names, const std::string& value, const std::string& help,
                       const std::function<void(const std::string&)>& parse) {
    const auto parse_last = [names, parse](const CLI::results_t& results) {
        try {
            parse(results.back());
        } catch (const UsageError& error) {
            throw UsageError(fmt::format("{}: {}", names, error.what()));
        }
        return true;
    };
    app_.add_option(names, parse_last, help)->type_name(value)->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

void Arguments::size(std::optional<IntegerPair>& out, int64_t shortest, const std::string& help) {
    constexpr int64_t kLongest = 16384;
    option("--size", "WxH", help,
           [&out, shortest](const std::string& text) { out = parse_pair(text, "xX", shortest, kLongest); });
}

void Arguments::device(std::string& out) {
    option("--device", "auto|cpu|gpu|cuda:N|INDEX", "Where to draw (default: auto)", [&out](const std::string& text) {
        const std::string number = text.starts_with("cuda:") ? text.substr(text.find(':') + 1) : text;
        const bool is_index = !number.empty() && number.find_first_not_of("0123456789") == std::string::npos;
        if (!is_index && text != "auto" && text != "cpu" && text != "gpu") {
            throw UsageError(
                fmt::format("expected auto, cpu, gpu, cuda:N or an index from `dewdrop devices`, found \"{}\"", text));
        }
        out = text;
    });
}

std::string Arguments::given_except(const std::vector<std::string>& others) const {
    std::string given;
    for (const CLI::Option* option : app_.get_options()) {
        if (option->count() > 0 && std::ranges::count(others, option->get_name()) == 0)
            given += fmt::format("{}={}\n", option->get_name(), fmt::join(option->results(), "\n"));
    }
    return given;
}

IntegerPair Arguments::parse_pair(const std::string& text, std::string_view separators, int64_t low, int64_t high) {
    const size_t middle = text.find_first_of(separators);
    if (middle == std::string::npos) {
        throw UsageError(fmt::format("expected two numbers joined by \"{}\", found \"{}\"", separators[0], text));
    }
    return {parse_integer(text.substr(0, middle), low, high), parse_integer(text.substr(middle + 1), low, high)};
}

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

}  // namespace dewdrop::cli
