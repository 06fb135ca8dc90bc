#pragma once

#include "shading/camera_model.hpp"
#include "trace/gpu/wave.hpp"

namespace dewdrop::trace {

struct GatherJob {
    shading::precise::CameraModel camera;
    GatherSettings settings;
    uint32_t bounces = 1;
    uint32_t seed = 0;
    bool is_for_opaque = true;  ///< Then the requests' camera rays pass see-through surfaces.
};

/// Answers a real-time view's requests for light; see gather.h. It never waits. Use it with the shared scene's lock
/// held.
class Gatherer {
public:
    Gatherer(gpu_scene::GpuScene& shared, const WarningHandler& on_warning)
        : device_(shared.device()), scene_(shared, on_warning) {}

    /// Submits the work that brings its trees up to date.
    void update(const Snapshot& snapshot) { scene_.update(snapshot); }

    const DeviceScene& scene() const { return scene_; }
    /// Whether there may be solid glass, or metal that is smoother than this.
    bool has_sharp_surfaces(float roughness) const {
        return scene_.has_solid_glass() || scene_.smoothest_metal() < roughness;
    }

    /// An empty queue for requests with up to this many rays in all. It is ready after a barrier.
    RequestQueue open_queue(gpu::Commands& commands, uint32_t most_rays);
    /// Answers what was added to that queue. It starts and ends with a barrier.
    void gather(gpu::Commands& commands, const GatherJob& job);

private:
    void trace(gpu::Commands& commands, Wave& wave, const GatherJob& job) const;

    gpu::Device& device_;
    DeviceScene scene_;
    WaveQueues queues_;
    uint32_t most_rays_ = 0;
    gpu::Buffer requests_, counts_, rays_, cache_, cache_sums_, trainers_, going_on_;
};

}  // namespace dewdrop::trace
