#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <dewdrop/scene_text.hpp>

namespace dewdrop::viewer {

/// The text of the open scene, with its history. Every edit is a change to it, and the scene is then loaded from it, so
/// what is saved is what was seen.
class Document {
public:
    /// The history is kept if the text is the same.
    void open(SceneText text);

    const std::optional<SceneText>& text() const { return text_; }
    bool is_edited() const { return text_ && text_->is_edited(); }

    /// One step of the history. If `edit` throws, nothing changes.
    void change(const std::function<void(SceneText&)>& edit);
    bool can_undo() const { return !earlier_.empty(); }
    bool can_redo() const { return !later_.empty(); }
    void undo() { step(earlier_, later_); }
    void redo() { step(later_, earlier_); }
    /// Throws if it cannot, or if the file has changed on disk.
    void save();

    /// Whether the text has changed since the last call.
    bool take_change() { return std::exchange(has_changed_, false); }

private:
    void step(std::vector<std::string>& from, std::vector<std::string>& to);

    std::optional<SceneText> text_;
    std::vector<std::string> earlier_;
    std::vector<std::string> later_;
    bool has_changed_ = false;
};

}  // namespace dewdrop::viewer
