#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "arguments.hpp"

namespace dewdrop::cli {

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

/// Throws if two of these outputs would be written to one file.
void check_distinct(const std::vector<std::filesystem::path>& outputs);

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
