#pragma once

#include <string>
#include <vector>

#include <dewdrop/scene.hpp>

#include "command.hpp"

namespace dewdrop::cli {

constexpr double kMaxSeconds = 1e9;

/// SCENE and --set, for every command that reads a scene.
struct SceneArguments {
    std::string path;
    std::vector<std::string> overrides;
    std::vector<std::filesystem::path> files;  ///< All that went into the scene, once it is loaded.

    void declare(Arguments& arguments) {
        arguments.required("SCENE", "FILE", path, "A .toml scene file or any model file");
        arguments.repeated("--set", "KEY=VALUE", overrides, "Override a scene key, such as camera.fov=30; repeatable");
    }

    const std::vector<std::string>& checked_overrides() const {
        for (const std::string& entry : overrides) {
            if (entry.find('=') == std::string::npos) throw UsageError("--set: expected KEY=VALUE, found " + entry);
        }
        return overrides;
    }

    Scene load() {
        return load_scene(path, {checked_overrides(), print_warning,
                                 [this](const std::filesystem::path& file) { files.push_back(file); }});
    }
};

}  // namespace dewdrop::cli
