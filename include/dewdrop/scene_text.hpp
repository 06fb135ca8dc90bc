#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <dewdrop/scene.hpp>

namespace dewdrop {

namespace scene_file {
class Assets;
}

/// The text of a scene file, for a program that edits it. Its comments, its order and all that is not changed stay as
/// they were typed. Keys are as in SceneLoadOptions::overrides, but an entry of a list goes by its number.
class SceneText {
public:
    /// For a model file, it is a scene of that one object, to be saved beside it. Throws if the file cannot be read.
    explicit SceneText(const std::filesystem::path& file, const SceneLoadOptions& options = {});

    const std::filesystem::path& path() const { return path_; }  ///< Where it is saved.
    const std::string& text() const { return text_; }
    void set_text(std::string text) { text_ = std::move(text); }

    // These throw, and change nothing, if the text is not TOML or the key leads nowhere.
    /// Replaces or adds a key. The value is TOML, or a bare word.
    void set(std::string_view key, std::string_view value);
    /// Does nothing if there is no such key.
    void erase(std::string_view key);
    bool has(std::string_view key) const;
    /// A number or a list of them; empty if the key has anything else.
    std::vector<double> numbers(std::string_view key) const;
    std::optional<std::string> string(std::string_view key) const;

    /// Reads each model, texture and shader only once for this and its copies, so those must not load at the same time.
    Scene load(const SceneLoadOptions& options = {}) const;

    /// Whether the text differs from what was read or last saved,
    bool is_edited() const { return text_ != unedited_; }
    /// and whether the file does by now.
    bool has_changed_on_disk() const;
    /// Throws, and leaves the file as it is, if it has changed on disk.
    void save();

private:
    std::filesystem::path source_;
    std::filesystem::path path_;
    std::string text_;
    std::string unedited_;
    bool is_on_disk_ = false;
    bool can_be_saved_ = true;
    std::shared_ptr<scene_file::Assets> assets_;
};

}  // namespace dewdrop
