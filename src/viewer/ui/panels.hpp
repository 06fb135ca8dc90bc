#pragma once

#include "viewer/state.hpp"
#include "viewer/ui/window.hpp"

// The parts of the window, one to a file. Each is drawn anew in every frame.

namespace dewdrop::viewer {

/// What the panels leave for the picture.
Rectangle canvas_area(const State& state, const glm::vec2& window_size);

/// Returns the pictures that go beneath what it draws.
std::vector<Pane> draw_canvas(const State& state, const Rectangle& canvas, const Frame* traced);
void draw_gizmo(const State& state, const Rectangle& canvas, Window& window);
void draw_question(State& state);
void draw_overlays(const State& state, const Rectangle& canvas);
void draw_time_bar(State& state, const Rectangle& canvas);
void draw_side_panel(State& state, const Rectangle& canvas);

// Sections of the side panel. A scene has been drawn.
void draw_outliner(State& state);
void draw_environment_editor(State& state);
void draw_light_editor(State& state);
void draw_material_editor(State& state);
void draw_statistics(const State& state);

}  // namespace dewdrop::viewer
