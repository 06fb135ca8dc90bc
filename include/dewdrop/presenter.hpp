#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include <dewdrop/device.hpp>
#include <dewdrop/frame.hpp>
#include <dewdrop/overlay.hpp>

namespace dewdrop {

struct PresenterOptions {
    /// Is given a VkInstance, and returns a VkSurfaceKHR for the program's window, or null. The presenter owns that,
    /// and asks for another if it is lost. With GLFW it is one call of glfwCreateWindowSurface().
    std::function<void*(void* instance)> make_surface;
    bool vsync = true;
    glm::vec3 background{0};  ///< sRGB, behind what is transparent and where no pane is.
};

/// A frame's picture, stretched over part of a window.
struct Pane {
    const Frame* frame = nullptr;
    Rectangle area;
    std::optional<Rectangle> clip;  ///< If set, only what is within this shows.
};

/// Shows pictures in the program's own window, through a swapchain. A frame that was drawn on the same Device with
/// RenderOptions::keep_on_device never leaves it; any other is uploaded. Use it from one thread at a time, and destroy
/// it before the window.
class Presenter {
public:
    /// The device needs DeviceOptions::presents. Throws if it cannot present to that window.
    Presenter(const Device& device, const PresenterOptions& options);
    ~Presenter();
    Presenter(Presenter&&) noexcept;
    Presenter& operator=(Presenter&&) noexcept;

    /// Stretches the picture over the window, whose size in pixels is given, with the overlay at its top left corner.
    /// Returns false if nothing can be shown for now, as when the window is minimised or has gone.
    bool present(const Frame& frame, const glm::uvec2& window_size, const Overlay* overlay = nullptr);
    /// The same for up to four pictures, each over those before it.
    bool present(std::span<const Pane> panes, const glm::uvec2& window_size, const Overlay* overlay = nullptr);
    /// For shutter glasses: the two eyes at one refresh and the next. It needs `vsync`, and a call for every two
    /// refreshes.
    bool present_stereo(const Frame& left, const Frame& right, const glm::uvec2& window_size,
                        const Overlay* overlay = nullptr);

    /// What was last shown; empty if nothing has been.
    Bitmap read() const;

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

}  // namespace dewdrop
