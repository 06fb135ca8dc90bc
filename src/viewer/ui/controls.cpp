#include "viewer/ui/controls.hpp"

#include <algorithm>

#include <GLFW/glfw3.h>

#include "viewer/projection.hpp"
#include "viewer/ui/theme.hpp"

namespace dewdrop::viewer {
namespace {

constexpr Binding kBindings[] = {
    {"Drag", "Orbit, or look around"},
    {"Right or middle drag", "Pan"},
    {"Wheel", "Zoom, or set the speed of flying and walking"},
    {"Click, double click", "Choose an object; also focus on it"},
    {"4  5  6", "Move, turn or scale it by its handles"},
    {"Ctrl + Z, Ctrl + Y", "Undo and redo"},
    {"Ctrl + S", "Save the scene"},
    {"Ctrl + drag", "Pull a body"},
    {"W A S D, Q E", "Move; down and up. Shift is faster"},
    {"1  2  3", "Orbit, fly, walk"},
    {"F", "Back to the scene's camera"},
    {"Space", "Play or pause"},
    {"Left, Right", "One step back or on. Shift takes ten"},
    {"Home", "Back to the start"},
    {"V, Shift + V", "Next and previous view"},
    {"0", "The shaded view"},
    {"T, Shift + T", "Next and previous stereo mode"},
    {"P", "Path trace"},
    {"X", "Split real time against path tracing"},
    {"F12, Shift + F12", "Save the picture, or the whole window"},
    {"R", "Reload"},
    {"Tab", "Hide or show the panels"},
    {"H, F1", "This list"},
    {"Escape", "Close this list or an error, and choose nothing"},
    {"Ctrl + Q", "Quit"},
};

size_t cycled(size_t index, size_t count, bool backward) {
    return (index + (backward ? count - 1 : 1)) % count;
}

void press_shortcut(const Event& event, State& state) {
    const bool shift = event.modifiers & GLFW_MOD_SHIFT;
    state.wants_to_close |= event.code == GLFW_KEY_Q;
    state.wants_to_save |= event.code == GLFW_KEY_S;
    if (event.code == GLFW_KEY_Z && !shift) state.undo();
    if (event.code == GLFW_KEY_Y || (event.code == GLFW_KEY_Z && shift)) state.redo();
}

Answer answer_of(int key) {
    return key == GLFW_KEY_ENTER    ? Answer::save
           : key == GLFW_KEY_DELETE ? Answer::discard
           : key == GLFW_KEY_ESCAPE ? Answer::cancel
                                    : Answer::none;
}

void press_key(const Event& event, State& state) {
    const bool shift = event.modifiers & GLFW_MOD_SHIFT;
    if (event.code == GLFW_KEY_LEFT || event.code == GLFW_KEY_RIGHT)
        state.timeline.step((event.code == GLFW_KEY_LEFT ? -1 : 1) * (shift ? 10 : 1));
    if (event.type == Event::Type::key_repeat) return;
    if (event.modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT | GLFW_MOD_SUPER)) {
        if (event.modifiers & GLFW_MOD_CONTROL) press_shortcut(event, state);
        return;
    }
    const auto stereo = static_cast<size_t>(state.request.options.stereo);
    switch (event.code) {
        case GLFW_KEY_1:
            return state.navigator.set_mode(CameraMode::orbit);
        case GLFW_KEY_2:
            return state.navigator.set_mode(CameraMode::fly);
        case GLFW_KEY_3:
            return state.navigator.set_mode(CameraMode::walk);
        case GLFW_KEY_4:
        case GLFW_KEY_5:
        case GLFW_KEY_6:
            state.gizmo_mode = static_cast<GizmoMode>(event.code - GLFW_KEY_4);
            break;
        case GLFW_KEY_F:
            return state.navigator.return_to_scene();
        case GLFW_KEY_SPACE:
            return state.set_playing(!state.timeline.is_playing);
        case GLFW_KEY_HOME:
            return state.timeline.seek(0);
        case GLFW_KEY_V:
            return state.set_view(cycled(state.request.view, kViews.size(), shift));
        case GLFW_KEY_0:
            return state.set_view(0);
        case GLFW_KEY_T:
            return state.set_stereo(static_cast<Stereo>(cycled(stereo, kStereoNames.size(), shift)));
        case GLFW_KEY_P:
            return state.set_tracing(!state.is_tracing);
        case GLFW_KEY_X:
            return state.set_split(!state.is_tracing || !state.is_split);
        case GLFW_KEY_F12:
            state.shot = shift ? Shot::window : Shot::picture;
            break;
        case GLFW_KEY_R:
            state.wants_reload = true;
            break;
        case GLFW_KEY_TAB:
            state.shows_panels = !state.shows_panels;
            break;
        case GLFW_KEY_H:
        case GLFW_KEY_F1:
            state.shows_keys = !state.shows_keys;
            break;
        case GLFW_KEY_ESCAPE:
            state.shows_keys = false;
            state.error.clear();
            state.chosen_object.reset();
            break;
        default:
            break;
    }
}

glm::dvec2 place_in(const Rectangle& canvas, const glm::vec2& pointer) {
    return (pointer - canvas.corner) / canvas.size;
}

/// Through the eye's part of the picture in which a drag started.
Ray ray_under(const glm::vec2& pointer, const glm::vec2& start, const Rectangle& canvas, const State& state) {
    const glm::dvec2 grid = eye_grid(state.request.options.stereo);
    const glm::dvec2 size = glm::dvec2(canvas.size) / grid;
    return ray_through(state.navigator.camera(), size.x / size.y,
                       place_in(canvas, pointer) * grid - glm::floor(place_in(canvas, start) * grid));
}

bool is_over_picture(const Event& event, const Rectangle& canvas) {
    const glm::dvec2 place = place_in(canvas, event.pointer);
    return place == glm::clamp(place, 0.0, 1.0) && !ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup);
}

}  // namespace

std::span<const Binding> bindings() {
    return kBindings;
}

void Controls::handle(const Event& event, const Rectangle& canvas, State& state) {
    if (state.question != Question::none &&
        (event.type == Event::Type::key_down || event.type == Event::Type::button_down)) {
        if (event.type == Event::Type::key_down) state.answer = answer_of(event.code);
        return;
    }
    switch (event.type) {
        case Event::Type::key_down:
        case Event::Type::key_repeat:
            if (ImGui::GetIO().WantTextInput) break;
            if (!(event.modifiers & GLFW_MOD_CONTROL)) held_keys_.insert(event.code);
            press_key(event, state);
            break;
        case Event::Type::key_up:
            held_keys_.erase(event.code);
            break;
        case Event::Type::button_down:
            if (is_over_picture(event, canvas) && state.drawn.picture) press(event, canvas, state);
            break;
        case Event::Type::button_up:
            release(event, canvas, state);
            break;
        case Event::Type::move:
            drag(event, canvas, state);
            break;
        case Event::Type::scroll:
            if (is_over_picture(event, canvas) && state.drawn.picture) state.navigator.zoom(event.notches);
            break;
        case Event::Type::drop:
        case Event::Type::redraw:
            break;
    }
    pointer_ = event.pointer;
}

void Controls::press(const Event& event, const Rectangle& canvas, State& state) {
    constexpr double kDoubleClickSeconds = 0.35;
    const Event before = std::exchange(last_press_, event);
    const glm::dvec2 place = place_in(canvas, event.pointer);
    if (event.code != GLFW_MOUSE_BUTTON_LEFT || event.modifiers & GLFW_MOD_SHIFT) {
        drag_ = Drag::pan;
    } else if (event.modifiers & GLFW_MOD_CONTROL) {
        drag_ = Drag::tug;
        const Ray ray = ray_under(event.pointer, event.pointer, canvas, state);
        state.request.tug = {++tugs_, ray, ray};
    } else if (state.is_tracing && state.is_split && std::abs(place.x - state.split_at) * canvas.size.x < ems(0.7f)) {
        drag_ = Drag::split;
    } else if (event.time - before.time < kDoubleClickSeconds &&
               glm::distance(event.pointer, before.pointer) < ems(0.3f)) {
        state.request.probe = place;
        state.probe_focuses = true;
        state.revise();
    } else {
        drag_ = grab_gizmo(event, canvas, state) ? Drag::gizmo : Drag::turn;
    }
}

bool Controls::grab_gizmo(const Event& event, const Rectangle& canvas, State& state) {
    gizmo_ = state.gizmo(canvas.size, ems(kGizmoReach));
    const std::optional<int> handle =
        gizmo_ ? gizmo_->handle_near(event.pointer - canvas.corner, ems(kGizmoTolerance)) : std::nullopt;
    if (!handle) return false;
    handle_ = *handle;
    state.timeline.is_playing = false;
    return true;
}

void Controls::release(const Event& event, const Rectangle& canvas, State& state) {
    if (drag_ == Drag::gizmo) state.write_edits();
    if (drag_ == Drag::turn && !has_dragged_view_) {
        state.request.probe = place_in(canvas, event.pointer);
        state.probe_focuses = false;
        state.revise();
    }
    drag_ = Drag::none;
    has_dragged_view_ = false;
    state.request.tug.reset();
}

void Controls::drag(const Event& event, const Rectangle& canvas, State& state) {
    const glm::dvec2 moved = (event.pointer - pointer_) / canvas.size.y;
    if (moved == glm::dvec2(0)) return;
    has_dragged_view_ = drag_ != Drag::none && drag_ != Drag::split;
    if (drag_ == Drag::gizmo && gizmo_ && state.chosen_object)
        state.request.edits.objects[*state.chosen_object] =
            gizmo_->dragged(handle_, last_press_.pointer - canvas.corner, event.pointer - canvas.corner);
    if (drag_ == Drag::turn) state.navigator.turn(moved);
    if (drag_ == Drag::pan) state.navigator.pan(moved);
    if (drag_ == Drag::split) state.split_at = std::clamp(place_in(canvas, event.pointer).x, 0.02, 0.98);
    if (state.request.tug) state.request.tug->now = ray_under(event.pointer, last_press_.pointer, canvas, state);
    // The end of a drag is not the first half of a double click.
    if (glm::distance(event.pointer, last_press_.pointer) > ems(0.3f)) last_press_.time = 0;
}

glm::dvec3 Controls::way() const {
    constexpr double kHurry = 4;
    const auto axis = [this](int less, int more) {
        return static_cast<double>(held_keys_.contains(more)) - static_cast<double>(held_keys_.contains(less));
    };
    const bool hurries = held_keys_.contains(GLFW_KEY_LEFT_SHIFT) || held_keys_.contains(GLFW_KEY_RIGHT_SHIFT);
    return glm::dvec3(axis(GLFW_KEY_A, GLFW_KEY_D), axis(GLFW_KEY_Q, GLFW_KEY_E), axis(GLFW_KEY_W, GLFW_KEY_S)) *
           (hurries ? kHurry : 1);
}

}  // namespace dewdrop::viewer
