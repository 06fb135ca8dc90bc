#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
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

/// Where a command declares what it takes. It keeps CLI11, which is slow to compile, in one source file.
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

    // These throw a UsageError.
    static double parse_number(const std::string& text, double low, double high);
    static int64_t parse_integer(const std::string& text, int64_t low, int64_t high);
    static size_t parse_choice(const std::string& text, const std::vector<std::string>& choices);

private:
    static std::string listed(const std::vector<std::string>& choices);

    CLI::App& app_;
};

/// A subcommand. Every one also takes --threads.
class Command {
public:
    virtual ~Command() = default;
    virtual void declare(Arguments& arguments) = 0;
    virtual void run() = 0;  ///< Throws to fail.
};

void print_warning(const std::string& message);

/// The extension of an output file in lower case. Throws unless it is one of `allowed` and the file can be written.
std::string check_output(const std::string& path, const std::vector<std::string>& allowed);

// One to a file; main.cpp lists them.
std::unique_ptr<Command> make_render_command();
std::unique_ptr<Command> make_view_command();
std::unique_ptr<Command> make_simulate_command();
std::unique_ptr<Command> make_bake_ao_command();
std::unique_ptr<Command> make_compare_command();
std::unique_ptr<Command> make_convert_command();
std::unique_ptr<Command> make_material_command();
std::unique_ptr<Command> make_info_command();
std::unique_ptr<Command> make_devices_command();

}  // namespace dewdrop::cli
