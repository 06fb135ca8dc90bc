#pragma once

#include "gpu_scene/world/world.hpp"
#include "render/post/temporal.hpp"
#include "render/raster/visibility.hpp"
#include "render/shadows/shadow_atlas.hpp"

namespace dewdrop::render {

/// By eye, left first; null for one that has none.
using Histories = std::array<std::shared_ptr<History>, 2>;

/// All that a frame depends on, so that it can be drawn again.
struct FrameJob {
    std::shared_ptr<const Snapshot> snapshot;
    RenderOptions options;  ///< Its passes are sorted, and `motion_from` is set.
    uint32_t number = 0;    ///< In its view.
    Histories histories_before;
    Histories histories_after;  ///< Drawing fills these.

    bool is_temporal() const { return options.temporal && options.samples == 1; }
};

/// What one camera keeps from frame to frame: its last frame, and caches that only save time.
class ViewState {
public:
    ViewState(gpu::Device& device, const WarningHandler& on_warning) : shadows(device, on_warning) {}

    /// The view's next frame. It becomes the frame before once it is passed to advance().
    FrameJob next_job(const Snapshot& snapshot, const RenderOptions& options) const;
    void advance(const FrameJob& job);

    /// Changes to a world, and invalidates the shadow maps that show anything other than they did.
    void show(std::shared_ptr<World> world, double time);
    /// The same for shadows that shader materials shape.
    void set_moment(const Moment& moment);
    const std::shared_ptr<World>& world() const { return world_; }

    ShadowAtlas shadows;
    std::vector<Visibility> faces;  ///< A visibility buffer for each of an eye's faces.

private:
    std::shared_ptr<const Snapshot> last_snapshot_;
    Histories histories_;
    uint32_t frame_count_ = 0;

    // What the shadow maps show.
    std::shared_ptr<World> world_;
    uint64_t version_ = 0;
    double time_ = 0;
    Moment moment_{};
};

}  // namespace dewdrop::render
