#pragma once

#include <filesystem>

#include <fmt/core.h>

#include <dewdrop/image.hpp>

namespace dewdrop::viewer {

/// Saves under the scene's name and the first number that is free, and returns the path.
inline std::filesystem::path save_screenshot(const Bitmap& picture, const std::filesystem::path& folder,
                                             const std::filesystem::path& scene) {
    for (int number = 1;; ++number) {
        std::filesystem::path path = folder / fmt::format("{}-{:03}.png", scene.stem().string(), number);
        if (std::filesystem::exists(path)) continue;
        save_bitmap(path, picture);
        return path;
    }
}

}  // namespace dewdrop::viewer
