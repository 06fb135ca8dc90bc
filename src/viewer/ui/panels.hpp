#pragma once

#include "viewer/state.hpp"
#include "viewer/ui/window.hpp"

// The parts of the window, one to a file. Each is drawn anew in every frame.

namespace dewdrop::viewer {

/// What the panels leave for the picture.
Area canvas_area(const State& state, const glm::vec2& window_size);

void draw_canvas(const State& state, const Area& canvas, const Picture& realtime, const Picture& traced);
void draw_overlays(const State& state, const Area& canvas);
void draw_time_bar(State& state, const Area& canvas);
void draw_side_panel(State& state, const Area& canvas);

// Sections of the side panel. A scene has been drawn.
void draw_light_editor(State& state);
void draw_material_editor(State& state);
void draw_statistics(const State& state);

}  // namespace dewdrop::viewer
