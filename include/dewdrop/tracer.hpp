#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <dewdrop/device.hpp>
#include <dewdrop/error.hpp>
#include <dewdrop/frame.hpp>
#include <dewdrop/rays.hpp>
#include <dewdrop/snapshot.hpp>

namespace dewdrop {

enum class TraceMethod : uint8_t {
    path,    ///< Unbiased, on the CPU or the GPU.
    photon,  ///< Quicker at caustics from small lights, but slightly blurs them. Always on the CPU.
};

struct TraceProgress {
    double fraction = 0;  ///< 0 to 1, of the samples or of the time limit, whichever is further on.
    double samples = 0;   ///< Per pixel so far.
    double seconds_left = 0;
};

/// How one image is traced. Any of it may change from image to image.
struct TraceOptions {
    static constexpr uint32_t kMaxSamples = 1U << 24;
    static constexpr uint32_t kMaxBounces = 4096;
    static constexpr uint32_t kMaxPhotons = 1U << 26;

    uint32_t width = 1280;  ///< Pixels, at most 16,384 each way.
    uint32_t height = 720;
    TraceMethod method = TraceMethod::path;
    uint32_t samples = 256;  ///< Per pixel, at least 1.
    uint32_t bounces = 64;   ///< 1 is direct light only.
    uint64_t seed = 0;       ///< The same seed gives the same image on any number of threads.
    AcceleratorType accelerator = AcceleratorType::bvh;  ///< On the CPU.

    uint32_t photons = 0;      ///< Stored in each map; 0 suits the number to the image and the scene.
    bool progressive = false;  ///< Keeps shrinking the photons' radius, so that more samples remove all blur.

    double time_limit = 0;  ///< Seconds after which to stop, once every pixel has a sample; 0 is none.
    /// Called several times a second on the caller's thread. Returning false stops, and gives the image so far.
    std::function<bool(const TraceProgress&)> on_progress;

    DisplayOptions display;
    /// Any of the labels, depth, id, motion, albedo and normal. The last two are made for denoisers: they are averaged
    /// over the pixel, and show what is seen in mirrors and through clear glass.
    std::vector<Pass> passes;

    bool denoise = false;  ///< Passes the radiance through a Denoiser; see denoise.hpp.
    /// Above 0, a pixel takes no more of its `samples` once its noise on a screen is under this share of white, such
    /// as 0.01.
    float noise_threshold = 0;
    /// Above 0, the most radiance that one bounce of indirect light adds to a sample. It trades fireflies for dimmer
    /// caustics.
    float clamp = 0;
    std::shared_ptr<const Snapshot> motion_from;  ///< What the motion pass is measured from. If null, nothing moves.
    std::shared_ptr<const Snapshot> motion_to;    ///< The same for what forward flow leads to.
    bool objects = false;                         ///< Fills Frame::objects.
};

struct TracerOptions {
    /// "cpu" needs no Vulkan; "auto" takes a GPU if there is one, and else the CPU or, for a scene with shader
    /// materials, a software driver; or "gpu", "cuda:N" or an index into list_devices().
    std::string device = "auto";
    bool validate = false;  ///< Runs Vulkan's validation layers, and throws if they report anything.
    WarningHandler on_warning;
    std::optional<Device> shared_device;  ///< If set, paths are traced on it, whatever `device` and `validate` say.
};

/// Renders by tracing rays. It keeps each mesh's tree from image to image. Use it from one thread at a time.
class Tracer {
public:
    /// The device is opened by the first image that needs it.
    explicit Tracer(const TracerOptions& options = {});
    ~Tracer();
    Tracer(Tracer&&) noexcept;
    Tracer& operator=(Tracer&&) noexcept;

    /// Fills both the radiance and the picture. Throws for an option or a part of the snapshot that is not valid, for
    /// work that would not fit in memory, and if the device fails.
    Frame render(const Snapshot& snapshot, const TraceOptions& options = {});

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

}  // namespace dewdrop
