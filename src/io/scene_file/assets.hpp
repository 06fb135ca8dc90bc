#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include <dewdrop/scene.hpp>

#include "io/scene_file/value.hpp"

namespace dewdrop::scene_file {

/// Loads the files that a scene names, each once.
class Assets {
public:
    explicit Assets(const SceneLoadOptions& options) : on_warning_(options.on_warning), on_file_(options.on_file) {}

    /// For another load, which keeps what has been read.
    void report_to(const SceneLoadOptions& options) {
        on_warning_ = options.on_warning;
        on_file_ = options.on_file;
    }

    std::shared_ptr<const Model> model(const std::filesystem::path& path);
    std::shared_ptr<const Model> model(const Value& path);
    void stand_in(const std::filesystem::path& path, std::shared_ptr<const Model> model);  ///< For a file never read.
    /// With the materials of the variant that `name` gives, if there is a value.
    std::shared_ptr<const Model> variant(const std::shared_ptr<const Model>& model, const Value& name);
    std::shared_ptr<const Model> walker();
    std::shared_ptr<const Shader> shader(const Value& path);
    std::shared_ptr<const Bitmap> bitmap(const Value& path);  ///< A warning and null if it cannot be read.

    const WarningHandler& on_warning() const { return on_warning_; }

private:
    WarningHandler on_warning_;
    std::function<void(const std::filesystem::path&)> on_file_;
    std::map<std::filesystem::path, std::shared_ptr<const Model>> models_;
    std::shared_ptr<const Model> walker_;
    std::map<std::pair<const Model*, std::string>, std::shared_ptr<const Model>> variants_;
    std::map<std::filesystem::path, std::shared_ptr<const Shader>> shaders_;
    std::map<std::filesystem::path, std::shared_ptr<const Bitmap>> bitmaps_;
};

}  // namespace dewdrop::scene_file
