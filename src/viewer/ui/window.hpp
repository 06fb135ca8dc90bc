#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <dewdrop/presenter.hpp>

#include "viewer/ui/event.hpp"

struct GLFWwindow;

namespace dewdrop::viewer {

/// A GLFW window with Dear ImGui, shown by a Presenter. A program has at most one.
class Window {
public:
    /// Throws if there is no display.
    Window(std::optional<glm::ivec2> size, std::optional<float> ui_scale);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    /// Ends a wait. Any thread may call it.
    static void wake();
    void wait(double seconds);
    bool has_events() const { return !events_.empty(); }
    /// In order. Each is kept, however slowly frames come.
    std::vector<Event> take_events();

    bool take_wish_to_close();
    void hide();
    void set_title(const std::string& title);
    glm::vec2 size() const;  ///< In the units of the pointer and of ImGui.
    glm::ivec2 to_pixels(const glm::vec2& units) const;

    /// Presents from that device if it is a GPU that can, and says so. Otherwise it opens another, or throws. A
    /// software device is not shared, since the panels would then wait for its slow frames.
    bool present_from(const Device& device, bool validate);

    void begin_frame();
    /// In pixels. What is drawn on it during a frame lies over the panes and under all that ImGui draws.
    Overlay& overlay() { return overlay_; }
    /// The panes' areas are in the units of `size`. With `right_eye`, a second refresh has that in the first pane.
    void end_frame(std::vector<Pane> panes, const Frame* right_eye);
    Bitmap read(const Rectangle& area) const;  ///< Of the last frame.

private:
    struct Library {
        Library();
        ~Library();
        Library(const Library&) = delete;
        Library& operator=(const Library&) = delete;
    };

    void listen();
    static void add(GLFWwindow* handle, Event event);

    Library library_;
    GLFWwindow* handle_ = nullptr;
    std::optional<Presenter> presenter_;
    Bitmap font_;
    Overlay overlay_{0, 0};
    std::vector<Event> events_;
    glm::vec2 pointer_{0};
};

}  // namespace dewdrop::viewer
