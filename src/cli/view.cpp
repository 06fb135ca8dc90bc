#include <cerrno>
#include <cstdlib>
#include <cstring>

#include <fmt/core.h>
#include <tbb/global_control.h>
#include <unistd.h>

#include "scene_arguments.hpp"

namespace dewdrop::cli {
namespace {

/// Becomes the program `dewdrop-view`, which alone needs the window libraries. src/viewer/program.cpp reads the words.
class ViewCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        scene_.declare(arguments);
        arguments.size(size_, 64, "Pixels of the window (default: to suit the screen)");
        arguments.device(device_);
        arguments.number("--time", "SECONDS", time_, 0, kMaxSeconds, "The time to start at (default: 0)");
        arguments.flag("--paused", paused_, "Start without playing");
        arguments.choice("--stereo",
                         {"off", "left", "right", "anaglyph", "dubois", "side-by-side", "over-under", "interlaced"},
                         stereo_, "The stereo mode to start in");
        arguments.number("--ui-scale", "X", ui_scale_, 0.5, 4, "The size of the panels (default: the desktop's)");
        arguments.text("--screenshots", "FOLDER", screenshots_, "Where F12 saves (default: the current folder)");
        arguments.flag("--validate", validate_, "Run Vulkan's validation layers");
    }

    void run() override {
        gather_words();
        if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY")) {
            throw Error(fmt::format(
                "there is no display to open a window on; to draw to a file, use: dewdrop render {} -o picture.png",
                scene_.path));
        }
        std::string program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("dewdrop-view");
        std::vector<char*> argv{program.data()};
        for (std::string& word : words_) argv.push_back(word.data());
        argv.push_back(nullptr);
        execv(program.c_str(), argv.data());
        throw Error(fmt::format("{}: {}; the viewer is built with -DDEWDROP_VIEWER=ON", program, std::strerror(errno)));
    }

private:
    static bool is_set(const char* variable) {
        const char* value = std::getenv(variable);
        return value != nullptr && *value != '\0';
    }

    void gather_words() {
        const size_t threads = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
        words_.insert(words_.end(), {"scene=" + scene_.path, "device=" + device_, "screenshots=" + screenshots_,
                                     fmt::format("time={}", time_), fmt::format("stereo={}", static_cast<int>(stereo_)),
                                     fmt::format("threads={}", threads)});
        for (const std::string& entry : scene_.checked_overrides()) words_.push_back("set=" + entry);
        if (size_) words_.push_back(fmt::format("size={}x{}", size_->first, size_->second));
        if (ui_scale_) words_.push_back(fmt::format("ui-scale={}", *ui_scale_));
        if (paused_) words_.emplace_back("paused");
        if (validate_) words_.emplace_back("validate");
    }

    SceneArguments scene_;
    std::optional<IntegerPair> size_;
    std::string device_ = "auto";
    double time_ = 0;
    bool paused_ = false;
    Stereo stereo_ = Stereo::off;
    std::optional<double> ui_scale_;
    std::string screenshots_;
    bool validate_ = false;
    std::vector<std::string> words_;
};

}  // namespace

std::unique_ptr<Command> make_view_command() {
    return std::make_unique<ViewCommand>();
}

}  // namespace dewdrop::cli
