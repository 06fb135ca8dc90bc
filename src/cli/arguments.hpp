#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <dewdrop/error.hpp>

namespace CLI {
class App;
}

namespace dewdrop::cli {

/// A mistake in the command line itself, which ends with exit status 2 instead of 1.
class UsageError : public Error {
public:
    using Error::Error;
};

using IntegerPair = std::pair<int64_t, int64_t>;

/// Where a command declares what it takes. It keeps CLI11, which is slow to compile, out of their files.
///
/// `names` is "--size" or "-o,--output", or a bare word such as "SCENE" for a positional argument. `value` stands for
/// the option's value in the help.
class Arguments {
public:
    explicit Arguments(CLI::App& app) : app_(app) {}

    void required(const std::string& names, const std::string& value, std::string& out, const std::string& help);
    void flag(const std::string& names, bool& out, const std::string& help);
    void repeated(const std::string& names, const std::string& value, std::vector<std::string>& out,
                  const std::string& help);

    /// `parse` throws a UsageError for text that it cannot use.
    void option(const std::string& names, const std::string& value, const std::string& help,
                const std::function<void(const std::string&)>& parse);

    void text(const std::string& names, const std::string& value, std::string& out, const std::string& help) {
        option(names, value, help, [&out](const std::string& text) { out = text; });
    }

    /// `out` is any type of number, or an optional one.
    template <typename T>
    void number(const std::string& names, const std::string& value, T& out, double low, double high,
                const std::string& help) {
        option(names, value, help, [&out, low, high](const std::string& text) { out = parse_number(text, low, high); });
    }

    template <typename T>
    void integer(const std::string& names, T& out, int64_t low, int64_t high, const std::string& help) {
        option(names, "N", help, [&out, low, high](const std::string& text) { out = parse_integer(text, low, high); });
    }

    /// `choices` are in the order of the enum, or of whatever `out` is an index into.
    template <typename Enum>
    void choice(const std::string& names, const std::vector<std::string>& choices, Enum& out, const std::string& help) {
        option(names, listed(choices), help,
               [&out, choices](const std::string& text) { out = static_cast<Enum>(parse_choice(text, choices)); });
    }

    /// --size WxH, with sides from `shortest` to 16,384.
    void size(std::optional<IntegerPair>& out, int64_t shortest, const std::string& help);
    void device(std::string& out);

    /// Once the command line is parsed: the options that it gave, but for `others`, each with its values.
    std::string given_except(const std::vector<std::string>& others) const;

    // These throw a UsageError.
    /// Two whole numbers joined by any one of `separators`.
    static IntegerPair parse_pair(const std::string& text, std::string_view separators, int64_t low, int64_t high);
    static double parse_number(const std::string& text, double low, double high);
    static int64_t parse_integer(const std::string& text, int64_t low, int64_t high);
    static size_t parse_choice(const std::string& text, const std::vector<std::string>& choices);

private:
    static std::string listed(const std::vector<std::string>& choices);

    CLI::App& app_;
};

}  // namespace dewdrop::cli
