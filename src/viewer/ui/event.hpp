#pragma once

#include <cstdint>
#include <filesystem>

#include <glm/vec2.hpp>

namespace dewdrop::viewer {

struct Event {
    enum class Type : uint8_t { key_down, key_repeat, key_up, button_down, button_up, move, scroll, drop, redraw };

    Type type = Type::redraw;
    int code = 0;       ///< GLFW's number for the key or the button. A letter is the one printed on the key.
    int modifiers = 0;  ///< GLFW's bits.
    glm::vec2 pointer{0};
    double notches = 0;
    double time = 0;  ///< Seconds.
    std::filesystem::path path;
};

}  // namespace dewdrop::viewer
