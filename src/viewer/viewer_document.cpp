// The part of the main loop that loads edits, saves them, and asks before they are lost.

#include <imgui.h>
#include <strings.h>

#include "viewer/editing/scene_keys.hpp"
#include "viewer/viewer.hpp"

namespace dewdrop::viewer {

void Viewer::drop(const std::filesystem::path& file) {
    const std::optional<SceneText>& open = state_.document.text();
    const auto has_extension = [&](const char* wanted) { return strcasecmp(file.extension().c_str(), wanted) == 0; };
    if (!open || (!has_extension(".hdr") && !has_extension(".exr"))) return loader_.open({file});
    const std::filesystem::path from_scene =
        std::filesystem::proximate(file, std::filesystem::absolute(open->path()).parent_path());
    state_.edit([&](SceneText& text) {
        text.erase("environment.sky");
        text.set("environment.image", in_quotes(from_scene.string()));
    });
}

bool Viewer::save() {
    if (!state_.document.text()) return false;
    try {
        state_.document.save();
    } catch (const Error& error) {
        state_.error = error.what();
        return false;
    }
    state_.error.clear();
    // A model that was opened alone is now in a scene file.
    source_.path = state_.document.text()->path();
    state_.notify("Saved " + source_.path.filename().string());
    loader_.open(source_);
    was_saved_ = true;
    return true;
}

void Viewer::answer(Answer answer) {
    if (answer == Answer::none || (answer == Answer::save && state_.question == Question::changed_on_disk)) return;
    const Question question = std::exchange(state_.question, Question::none);
    std::optional<Load> load = question == Question::close ? std::nullopt : std::exchange(waiting_load_, std::nullopt);
    if (answer == Answer::cancel || (answer == Answer::save && !save())) return;
    is_closed_ = question == Question::close;
    if (!load) return;
    state_.document = {};
    loader_.open(load->source);
}

void Viewer::take_waiting_load() {
    if (!waiting_load_) return;
    Document& document = state_.document;
    const std::optional<SceneText>& open = document.text();
    const SceneText& loaded = waiting_load_->scene->text;
    const bool is_same_file = open && open->path() == loaded.path();
    const bool is_current = is_same_file && open->text() == loaded.text();
    const bool is_edit = waiting_load_->source.edited.has_value();
    if (!is_current && !is_edit && document.is_edited() && (!is_same_file || open->has_changed_on_disk())) {
        state_.question = is_same_file ? Question::changed_on_disk : Question::open;
        return;
    }
    Load load = std::move(*waiting_load_);
    waiting_load_.reset();
    if (is_edit && !is_current) return;  // The text has changed again, and is on its way.
    if (!is_current && document.is_edited()) {
        // Only a file that the scene names has changed, so the edits go on with that.
        SceneText fresh = load.scene->text;
        fresh.set_text(open->text());
        document.open(fresh);
        return loader_.open({source_.path, source_.overrides, fresh});
    }
    if (!is_edit) {
        document.open(load.scene->text);
        source_ = std::move(load.source);
    }
    state_.warnings = std::move(load.warnings);
    adopt(std::move(load.scene), is_edit || (is_current && std::exchange(was_saved_, false)));
}

bool Viewer::tend_document() {
    const auto status = [this] {
        return std::tuple(state_.question, state_.request.scene, state_.document.is_edited(), state_.error,
                          state_.notice_until);
    };
    const auto before = status();
    const bool is_held = controls_.is_editing() || ImGui::IsAnyItemActive();
    if (!is_held || state_.wants_to_save) state_.write_edits();
    if (std::exchange(state_.wants_to_save, false)) {
        if (save()) state_.document.take_change();
    }
    if (state_.document.take_change()) loader_.open({source_.path, source_.overrides, state_.document.text()});
    if (std::exchange(state_.wants_reload, false)) loader_.open(source_);
    if (window_.take_wish_to_close() || std::exchange(state_.wants_to_close, false)) {
        state_.write_edits();
        is_closed_ = !state_.document.is_edited();
        if (!is_closed_) state_.question = Question::close;
    }
    answer(std::exchange(state_.answer, Answer::none));
    if (!is_held && state_.question == Question::none) take_waiting_load();
    return status() != before;
}

}  // namespace dewdrop::viewer
