#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include <dewdrop/model.hpp>

#include "io/scene_file/value.hpp"

namespace dewdrop::scene_file {

/// Loads the files that a scene names, each once.
class Assets {
public:
    explicit Assets(WarningHandler on_warning) : on_warning_(std::move(on_warning)) {}

    std::shared_ptr<const Model> model(const std::filesystem::path& path);
    std::shared_ptr<const Model> model(const Value& path);
    void stand_in(const std::filesystem::path& path, std::shared_ptr<const Model> model);  ///< For a file never read.
    std::shared_ptr<const Model> walker();
    std::shared_ptr<const Shader> shader(const Value& path);
    std::shared_ptr<const Bitmap> bitmap(const Value& path);  ///< A warning and null if it cannot be read.

    const WarningHandler& on_warning() const { return on_warning_; }

private:
    WarningHandler on_warning_;
    std::map<std::filesystem::path, std::shared_ptr<const Model>> models_;
    std::shared_ptr<const Model> walker_;
    std::map<std::filesystem::path, std::shared_ptr<const Shader>> shaders_;
    std::map<std::filesystem::path, std::shared_ptr<const Bitmap>> bitmaps_;
};

}  // namespace dewdrop::scene_file
