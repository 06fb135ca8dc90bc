#include "viewer/editing/document.hpp"

namespace dewdrop::viewer {

void Document::open(SceneText text) {
    if (!text_ || text_->path() != text.path() || text_->text() != text.text()) earlier_ = later_ = {};
    text_ = std::move(text);
}

void Document::change(const std::function<void(SceneText&)>& edit) {
    if (!text_) return;
    SceneText changed = *text_;
    edit(changed);
    if (changed.text() == text_->text()) return;
    // The history holds at most this many bytes, and at least one step.
    constexpr size_t kMostHistory = size_t{256} << 20;
    if (!earlier_.empty() && earlier_.size() * changed.text().size() > kMostHistory) earlier_.erase(earlier_.begin());
    earlier_.push_back(text_->text());
    later_.clear();
    text_ = std::move(changed);
    has_changed_ = true;
}

void Document::step(std::vector<std::string>& from, std::vector<std::string>& to) {
    if (!text_ || from.empty()) return;
    to.push_back(text_->text());
    text_->set_text(std::move(from.back()));
    from.pop_back();
    has_changed_ = true;
}

void Document::save() {
    if (text_) text_->save();
}

}  // namespace dewdrop::viewer
