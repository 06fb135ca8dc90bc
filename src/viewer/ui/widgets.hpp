#pragma once

#include <functional>
#include <string>

#include <glm/vec3.hpp>

#include <dewdrop/overlay.hpp>

#include "viewer/ui/theme.hpp"

// What the panels share. Those that return a flag return whether the user changed the value.

namespace dewdrop::viewer {

inline ImVec2 to_imgui(const glm::vec2& vector) {
    return {vector.x, vector.y};
}

/// A fixed window with no title. End it with ImGui::End.
void begin_panel(const char* name, const Rectangle& area, ImGuiWindowFlags flags = 0);

/// Writes a label, and returns the hidden name for the widget that fills the rest of the row.
std::string row(const char* label);

bool slider(const char* label, float& value, float low, float high, const char* format = "%.2f");
/// For a value with no usual range: a drag changes it in proportion.
bool magnitude(const char* label, float& value, float least = 0);
/// Shows a linear colour as it looks.
bool color_picker(const char* label, glm::vec3& linear);
/// A list that may be very long.
bool chooser(const char* label, size_t& index, size_t count, const std::function<std::string(size_t)>& name_of);
/// A button that is lit while `is_on`. Returns whether it was pressed.
bool lit_button(const char* label, bool is_on, float width);
/// The width of one of `count` buttons that fill a row.
float share_of_row(int count);
void tooltip(const char* text);

}  // namespace dewdrop::viewer
