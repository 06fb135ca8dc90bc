#pragma once

#include <set>
#include <span>

#include <dewdrop/overlay.hpp>

#include "viewer/state.hpp"
#include "viewer/ui/event.hpp"

namespace dewdrop::viewer {

struct Binding {
    const char* input;
    const char* meaning;
};

/// The size of the gizmo, and how near the pointer must be to a handle, in lines of text.
constexpr float kGizmoReach = 5;
constexpr float kGizmoTolerance = 0.5f;

/// For the list of keys.
std::span<const Binding> bindings();

/// Turns the keys, and the pointer over the picture, into changes of the state.
class Controls {
public:
    void handle(const Event& event, const Rectangle& canvas, State& state);

    /// Right, up and back, from the keys that are held.
    glm::dvec3 way() const;
    bool is_travelling() const { return way() != glm::dvec3(0); }
    bool is_editing() const { return drag_ == Drag::gizmo; }
    bool is_moving_view() const { return has_dragged_view_ || is_travelling(); }

private:
    enum class Drag : uint8_t { none, turn, pan, tug, split, gizmo };

    void press(const Event& event, const Rectangle& canvas, State& state);
    bool grab_gizmo(const Event& event, const Rectangle& canvas, State& state);
    void release(const Event& event, const Rectangle& canvas, State& state);
    void drag(const Event& event, const Rectangle& canvas, State& state);

    std::set<int> held_keys_;
    Drag drag_ = Drag::none;
    bool has_dragged_view_ = false;
    glm::vec2 pointer_{0};
    Event last_press_;
    uint64_t tugs_ = 0;
    std::optional<Gizmo> gizmo_;  ///< As it was when this handle of it was grabbed.
    int handle_ = 0;
};

}  // namespace dewdrop::viewer
