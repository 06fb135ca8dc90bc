#include "viewer/state.hpp"

#include "viewer/editing/scene_keys.hpp"
#include "viewer/now.hpp"

namespace dewdrop::viewer {

void State::notify(std::string text) {
    constexpr double kNoticeSeconds = 3;
    notice = std::move(text);
    notice_until = seconds_now() + kNoticeSeconds;
}

void State::edit(const std::function<void(SceneText&)>& change) {
    try {
        document.change(change);
    } catch (const Error& failure) {
        error = failure.what();
    }
}

void State::write_edits() {
    if (!request.scene) return;
    const Edits before = std::exchange(written, request.edits);
    edit([&](SceneText& text) { viewer::write_edits(*request.scene, before, written, text); });
}

void State::undo() {
    write_edits();
    document.undo();
}

void State::redo() {
    write_edits();
    document.redo();
}

ObjectEdit State::chosen_edit() const {
    const uint32_t index = chosen_object.value_or(0);
    const Transform& own = request.scene->data.objects.at(index).transform;
    return request.edits.objects.contains(index) ? request.edits.objects.at(index) : ObjectEdit{own, own};
}

std::optional<Gizmo> State::gizmo(const glm::vec2& size, float reach) const {
    if (!chosen_object || !drawn.picture || !drawn.error.empty() || drawn.scene != request.scene ||
        request.options.stereo != Stereo::off)
        return std::nullopt;
    if (!request.scene->data.objects.at(*chosen_object).path.empty()) return std::nullopt;
    const glm::dmat4x3& placement = drawn.snapshot.objects->at(*chosen_object)->placements.front();
    return Gizmo(gizmo_mode, drawn.snapshot.camera, size, placement, chosen_edit(), reach);
}

void State::set_tracing(bool on) {
    is_tracing = on;
    if (!on) return;
    timeline.is_playing = false;
    set_view(0);
    set_stereo(Stereo::off);
    set_alternating_eyes(false);
}

void State::set_split(bool on) {
    is_split = on;
    if (on) set_tracing(true);
}

void State::set_playing(bool on) {
    timeline.is_playing = on;
    if (on) is_tracing = false;
}

void State::set_view(size_t view) {
    if (view != 0) is_tracing = false;
    if (std::exchange(request.view, view) != view) revise();
}

void State::set_stereo(Stereo stereo) {
    if (stereo != Stereo::off) is_tracing = request.alternates_eyes = false;
    if (std::exchange(request.options.stereo, stereo) != stereo) revise();
}

void State::set_alternating_eyes(bool on) {
    if (on) {
        is_tracing = false;
        set_stereo(Stereo::off);
    }
    if (std::exchange(request.alternates_eyes, on) != on) revise();
}

}  // namespace dewdrop::viewer
