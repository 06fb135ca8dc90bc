#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <dewdrop/error.hpp>
#include <dewdrop/frame.hpp>
#include <dewdrop/snapshot.hpp>

namespace dewdrop {

enum class Rasterizer : uint8_t { automatic, compute, hardware };

/// How one frame is drawn. Any of it may change from frame to frame.
struct RenderOptions {
    uint32_t width = 1280;  ///< Pixels, at most 16,384 each way.
    uint32_t height = 720;
    /// Samples per pixel, at most 1,024. With one, edges are smoothed by a filter instead.
    uint32_t samples = 8;
    Rasterizer rasterizer = Rasterizer::automatic;
    float detail_error = 1;  ///< Pixels by which a detail level may differ from the full mesh; 0 turns them off.
    bool culling = true;     ///< Changes only the time taken.

    bool shadows = true;
    bool ambient_occlusion = true;
    float bloom = 0;  ///< The share of light that is spread into a glow; 0.04 is subtle.
    DisplayOptions display;

    bool read_picture = true;    ///< Fills Frame::picture.
    bool read_radiance = false;  ///< Fills Frame::radiance.
    std::vector<Pass> passes;
};

struct RendererOptions {
    std::string device = "auto";  ///< "auto", "cpu", "gpu" or an index into list_devices().
    bool validate = false;        ///< Runs Vulkan's validation layers, and throws if they report anything.
    WarningHandler on_warning;
};

/// The real-time renderer. It keeps on its device whatever the last snapshot used. Use it from one thread at a time.
class Renderer {
public:
    /// Throws if no device is usable, naming what is missing and what to install.
    explicit Renderer(const RendererOptions& options = {});
    ~Renderer();
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;

    /// Draws a frame and waits for it.
    Frame render(const Snapshot& snapshot, const RenderOptions& options = {});

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

}  // namespace dewdrop
