#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <dewdrop/image.hpp>

#include "viewer/ui/event.hpp"

struct GLFWwindow;

namespace dewdrop::viewer {

struct OpenGl;

/// A GLFW window with Dear ImGui, shown through OpenGL. The engine's device has no swapchain, and need not be the one
/// that drives the display. A program has at most one.
class Window {
public:
    /// Throws if there is no display, or it lacks OpenGL 3.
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

    bool is_closing() const;
    void hide();
    void set_title(const std::string& title);
    glm::vec2 size() const;  ///< In the units of the pointer and of ImGui.
    glm::ivec2 to_pixels(const glm::vec2& units) const;

    void begin_frame();
    void end_frame();
    Bitmap read(const Area& area) const;  ///< Between the end of a frame and its presentation.
    void present();

private:
    friend class Picture;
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
    std::unique_ptr<const OpenGl> gl_;
    std::vector<Event> events_;
    glm::vec2 pointer_{0};
};

/// A bitmap that ImGui can draw. The window must outlive it.
class Picture {
public:
    explicit Picture(const Window& window);
    ~Picture();
    Picture(const Picture&) = delete;
    Picture& operator=(const Picture&) = delete;

    void set(std::shared_ptr<const Bitmap> bitmap);
    explicit operator bool() const { return bitmap_ != nullptr; }
    void* texture() const;

private:
    const OpenGl& gl_;
    unsigned name_ = 0;
    std::shared_ptr<const Bitmap> bitmap_;
};

}  // namespace dewdrop::viewer
