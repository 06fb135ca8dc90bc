#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <dewdrop/renderer.hpp>

namespace dewdrop::viewer {

/// The command line of `dewdrop view`.
struct Options {
    std::filesystem::path scene;
    std::vector<std::string> overrides;
    std::string device = "auto";
    bool validate = false;
    std::optional<glm::ivec2> size;  ///< Of the window, in pixels.
    std::optional<float> ui_scale;
    Stereo stereo = Stereo::off;
    double time = 0;  ///< Seconds.
    bool paused = false;
    std::filesystem::path screenshots;  ///< A folder; empty is the current one.
};

}  // namespace dewdrop::viewer
