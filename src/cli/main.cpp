#include <csignal>
#include <cstdlib>

#include <CLI/CLI.hpp>
#include <tbb/global_control.h>

#include <dewdrop/version.hpp>

#include "command.hpp"
#include "examples.hpp"
#include "interrupt.hpp"

namespace dewdrop::cli {
namespace {

constexpr int kFailureStatus = 1;
constexpr int kUsageStatus = 2;
constexpr int kMaxThreads = 4096;

struct CommandEntry {
    const char* name;
    const char* summary;
    std::unique_ptr<Command> (*make)();
};

constexpr CommandEntry kCommands[] = {
    {"render", "Draw a scene or a model as a picture, numbered pictures or a video", make_render_command},
    {"view", "Open a scene or a model in a window", make_view_command},
    {"simulate", "Run the physics of a scene, and write the motion as CSV or glTF", make_simulate_command},
    {"bake-ao", "Bake ambient occlusion into a model's vertices", make_bake_ao_command},
    {"compare", "Measure how far an image is from a reference", make_compare_command},
    {"convert", "Write a model as binary glTF, or as a pack that loads quickly", make_convert_command},
    {"material", "Write a shader material to start from", make_material_command},
    {"info", "Describe a scene or a model", make_info_command},
    {"devices", "List the Vulkan devices, and whether each can be used", make_devices_command},
};

void run_command(Command& command, std::optional<size_t> threads) {
    std::optional<tbb::global_control> limit;
    if (threads) {
        limit.emplace(tbb::global_control::max_allowed_parallelism, *threads);
        setenv("LP_NUM_THREADS", std::to_string(*threads).c_str(), 1);  // Mesa's software driver has its own pool.
    }
    command.run();
}

void run_command_line(int argc, char** argv) {
    CLI::App app("Dewdrop simulates, draws and path traces 3D scenes, with or without a GPU.", "dewdrop");
    app.set_version_flag("--version", "dewdrop " DEWDROP_VERSION);
    app.require_subcommand(0, 1);
    app.footer(examples_of(""));
    std::optional<size_t> threads;
    std::map<const CLI::App*, std::unique_ptr<Command>> commands;
    for (const CommandEntry& entry : kCommands) {
        CLI::App* subcommand = app.add_subcommand(entry.name, entry.summary)->footer(examples_of(entry.name));
        Arguments arguments(*subcommand);
        (commands[subcommand] = entry.make())->declare(arguments);
        arguments.integer("--threads", threads, 1, kMaxThreads, "CPU threads to use (default: all)");
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request);  // Prints the help or the version.
        return;
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    if (app.get_subcommands().empty()) throw UsageError("name a command\n\n" + app.help());
    run_command(*commands.at(app.get_subcommands().front()), threads);
}

}  // namespace
}  // namespace dewdrop::cli

int main(int argc, char** argv) {
    using namespace dewdrop::cli;
    try {
        std::signal(SIGXFSZ, SIG_IGN);  // A file that passes its limit is then a failed write, which is cleaned up.
        catch_interrupts();
        run_command_line(argc, argv);
        if (std::fflush(stdout) != 0 || std::ferror(stdout)) throw dewdrop::Error("cannot write to standard output");
        return EXIT_SUCCESS;
    } catch (const UsageError& error) {
        std::fprintf(stderr, "dewdrop: %s\nAdd --help to see the options.\n", error.what());
        return kUsageStatus;
    } catch (const std::bad_alloc&) {
        std::fputs("dewdrop: error: there is not enough memory\n", stderr);
    } catch (const std::exception& error) {
        // An interrupt takes files away from under the work, which is no news.
        const bool is_news = !is_interrupted() || std::string_view(error.what()).starts_with("interrupted");
        std::fprintf(stderr, "dewdrop: error: %s\n", is_news ? error.what() : "interrupted");
    }
    if (is_interrupted()) end_as_interrupted();
    return kFailureStatus;
}
