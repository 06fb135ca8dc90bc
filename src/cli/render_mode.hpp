#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <dewdrop/renderer.hpp>

#include "command.hpp"

namespace dewdrop::cli {

/// What the render command asks of every mode.
struct RenderSettings {
    std::string mode;
    RenderOptions options;  ///< The scene's, with the size, the passes and the images to read filled in.
    std::string device = "auto";
    std::optional<uint32_t> samples;
    std::optional<uint32_t> bounces;
    uint64_t seed = 0;
    bool validate = false;
    /// Whether an interrupt leaves the image so far, as it does for one traced picture.
    bool saves_unfinished = false;
};

/// The snapshots of the frames before and after one, for motion and flow. Each is null unless a pass needs it.
struct Neighbors {
    std::shared_ptr<const Snapshot> before;
    std::shared_ptr<const Snapshot> after;
};

using DrawFrame = std::function<std::future<Frame>(const Snapshot&, Stereo, const Neighbors&)>;

/// One or more values of --mode, with the options that only they take.
class RenderMode {
public:
    virtual ~RenderMode() = default;
    virtual std::vector<std::string> names() const = 0;
    virtual void declare(Arguments& arguments) = 0;
    /// Opens the device.
    virtual DrawFrame start(const RenderSettings& settings) = 0;
};

// One to a file; render.cpp lists them.
std::unique_ptr<RenderMode> make_realtime_mode();
std::unique_ptr<RenderMode> make_traced_mode();

}  // namespace dewdrop::cli
