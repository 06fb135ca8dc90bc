#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <dewdrop/device.hpp>
#include <dewdrop/error.hpp>
#include <dewdrop/frame.hpp>
#include <dewdrop/snapshot.hpp>

namespace dewdrop {

enum class Rasterizer : uint8_t { automatic, compute, hardware };

/// How two eyes share a picture. The picture keeps its size, so side by side each eye has half of its width.
enum class Stereo : uint8_t {
    off,
    left_eye,  ///< One eye alone. For shutter glasses, draw each snapshot with this and then with `right_eye`.
    right_eye,
    anaglyph,  ///< Red from the left eye, green and blue from the right.
    dubois,    ///< A red-cyan anaglyph with less ghosting and rivalry.
    side_by_side,
    over_under,  ///< The left eye on top.
    interlaced,  ///< The left eye in the top row and every second row after it.
};

/// What is painted over opaque surfaces, to show how they are drawn.
enum class DebugView : uint8_t {
    off,
    wireframe,      ///< The edges of the triangles.
    clusters,       ///< A colour for each meshlet.
    detail_levels,  ///< White is the full mesh; coarser levels run from blue through green to red.
    cascades,       ///< A colour for each shadow map of the first directional light.
};

/// How one frame is drawn. Any of it may change from frame to frame.
struct RenderOptions {
    uint32_t width = 1280;  ///< Pixels, at most 16,384 each way.
    uint32_t height = 720;
    /// Samples per pixel, at most 1,024. With one, edges are smoothed by a filter instead.
    uint32_t samples = 8;
    /// With one sample, smooths edges by blending each picture with those before it. For interactive use.
    bool temporal = false;
    Stereo stereo = Stereo::off;
    Rasterizer rasterizer = Rasterizer::automatic;
    float detail_error = 1;  ///< Pixels by which a detail level may differ from the full mesh; 0 turns them off.
    bool culling = true;     ///< Changes only the time taken.

    bool shadows = true;
    uint32_t shadow_size = 0;      ///< Texels along a cascade's side, 128 to 8,192; 0 suits the picture.
    uint32_t shadow_cascades = 0;  ///< The most for each directional light, up to 8; 0 suits the scene.
    bool ambient_occlusion = true;
    float occlusion_radius = 0;  ///< Metres within which surfaces shade each other; 0 grows with their distance.
    float bloom = 0;             ///< The share of light that is spread into a glow; 0.04 is subtle.
    DisplayOptions display;
    DebugView debug_view = DebugView::off;

    bool read_picture = true;    ///< Fills Frame::picture.
    bool read_radiance = false;  ///< Fills Frame::radiance.
    std::vector<Pass> passes;
    /// Leaves those images in Frame::on_device, and reads none back.
    bool keep_on_device = false;

    /// Frames with the same number are one camera's sequence. Each view has its own frame before, for motion and
    /// `temporal`, and its own shadow maps. A renderer remembers the 16 views that it drew last.
    uint32_t view = 0;
    /// The snapshot that motion is measured from. If it is null, that is the one that this view drew last.
    std::shared_ptr<const Snapshot> motion_from;

    /// Traces rays for bounced light, reflections, glowing surfaces and the sky's shadows, in place of ambient light.
    bool global_illumination = true;
    uint32_t bounces = 32;  ///< With that, the most times that light scatters, up to 64; 1 is direct light only.

    std::shared_ptr<const Snapshot> motion_to;  ///< The snapshot that forward flow leads to. If null, nothing moves.
    bool objects = false;                       ///< Fills Frame::objects.
    float pass_detail_error = 0;                ///< As `detail_error`, for the passes. Labels always have full detail.
};

struct RendererOptions {
    std::string device = "auto";  ///< "auto", "cpu", "gpu", "cuda:N" or an index into list_devices().
    bool validate = false;        ///< Runs Vulkan's validation layers, and throws if they report anything.
    WarningHandler on_warning;
    std::optional<Device> shared_device;  ///< If set, it is used in place of `device` and `validate`.
};

/// The real-time renderer. A mesh, a texture or a terrain stays on its device for as long as the program holds it.
/// Use it from one thread at a time.
class Renderer {
public:
    /// Throws if no device is usable, naming what is missing and what to install.
    explicit Renderer(const RendererOptions& options = {});
    ~Renderer();
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;

    /// Draws a frame and waits for it. Throws for an option or a part of the snapshot that is not valid, and if the
    /// device runs out of memory or is lost.
    Frame render(const Snapshot& snapshot, const RenderOptions& options = {});

    /// Sends a frame to the device and returns, unless four are in flight already; it waits for labels. The result may
    /// be taken on any thread, also after the renderer is gone, and throws what went wrong on the device.
    std::future<Frame> render_async(const Snapshot& snapshot, const RenderOptions& options = {});

    /// Bytes of device memory that it holds, with any others that share its device.
    uint64_t memory_in_use() const;

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

}  // namespace dewdrop
