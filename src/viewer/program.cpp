// `dewdrop view` checks its command line, and hands it to this program as NAME=VALUE words. The two are separate so
// that `dewdrop` needs no window libraries.

#include "viewer/program.hpp"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <thread>

#include <tbb/global_control.h>

#include "viewer/viewer.hpp"

namespace dewdrop::viewer {
namespace {

constexpr int kUsageStatus = 2;

using Words = std::multimap<std::string, std::string>;

Options options_from(const Words& words) {
    Options options;
    for (const auto& [name, value] : words) {
        if (name == "scene") options.scene = value;
        if (name == "set") options.overrides.push_back(value);
        if (name == "device") options.device = value;
        if (name == "validate") options.validate = true;
        if (name == "size") options.size = {std::stoi(value), std::stoi(value.substr(value.find('x') + 1))};
        if (name == "ui-scale") options.ui_scale = std::stof(value);
        if (name == "stereo") options.stereo = static_cast<Stereo>(std::stoi(value));
        if (name == "time") options.time = std::stod(value);
        if (name == "paused") options.paused = true;
        if (name == "screenshots") options.screenshots = value;
    }
    return options;
}

/// Loading, a tree's build and a long replay cannot be stopped, but nothing is lost by not waiting for them.
void exit_soon() {
    std::thread([] {
        std::this_thread::sleep_for(std::chrono::seconds(2));
        std::_Exit(EXIT_SUCCESS);
    }).detach();
}

int run_viewer(const Words& words) {
    const auto threads = words.find("threads");
    if (!words.contains("scene") || threads == words.end()) {
        std::fputs("This program is a part of another. Run: dewdrop view SCENE\n", stderr);
        return words.contains("--help") ? EXIT_SUCCESS : kUsageStatus;
    }
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, std::stoul(threads->second));
    Viewer viewer(options_from(words));
    viewer.run();
    exit_soon();
    return EXIT_SUCCESS;
}

}  // namespace

int run_program(int argc, char** argv) {
    try {
        Words words;
        for (int index = 1; index < argc; ++index) {
            const std::string word = argv[index];
            words.emplace(word.substr(0, word.find('=')), word.substr(word.find('=') + 1));
        }
        return run_viewer(words);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "dewdrop: error: %s\n", error.what());
        return EXIT_FAILURE;
    }
}

}  // namespace dewdrop::viewer
