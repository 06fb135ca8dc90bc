#pragma once

#include <functional>

#include "gpu/resources.hpp"

namespace dewdrop::gpu {

struct SwapchainOptions {
    std::function<void*(void* instance)> make_surface;
    bool vsync = true;
};

/// The images of a window. It may not outlive its Device. Only acquire() may be called while another thread uses that.
class Swapchain {
public:
    virtual ~Swapchain() = default;

    /// Makes the surface and the images anew if need be. Returns their size, which is 0 if nothing can be shown.
    virtual glm::uvec2 fit(const glm::uvec2& window_size) = 0;
    /// Waits for an image. If there is none, fit() may help.
    virtual bool acquire() = 0;
    /// Whether a pixel's four bytes start with blue rather than red.
    virtual bool is_bgra() const = 0;
    /// Shows the pixels as they are after all that has been submitted, in the image that was acquired.
    virtual bool present(const Buffer& pixels) = 0;
};

}  // namespace dewdrop::gpu
