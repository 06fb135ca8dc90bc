#pragma once

#include <array>

#include "trace/gpu/device_scene.hpp"

namespace dewdrop::trace {

/// The arrays of two queues of paths, one of shadow rays, the hits and what is gathered. Together they can be larger
/// than one allocation may be. They are slow to allocate, so are best kept from one image to the next.
using WaveQueues = std::array<gpu::Buffer, 2 * 5 + 4 + 3>;

/// Records the steps of a wave of paths; see wave.h. Use it with the shared scene's lock held.
class Wave {
public:
    /// Every device can dispatch this many groups along one axis.
    static constexpr uint32_t kMostGroups = 65535;

    Wave(gpu::Device& device, const DeviceScene& scene, WaveQueues& queues);

    /// Makes room for this many rays at once, which gather light in this many places, over this many steps.
    void reserve(uint64_t paths, uint64_t places, uint32_t steps);
    /// `first_kernel` queues the camera rays, with a thread for each.
    void start(gpu::Commands& commands, const gpu::Kernel& first_kernel, uint32_t paths);
    /// The same, with the number of groups at the start of `groups`.
    void start(gpu::Commands& commands, const gpu::Kernel& first_kernel, const gpu::Buffer& groups);
    /// Traces the queued rays, and runs each of `shading` in turn on their hits. Camera rays get `camera_features` too.
    void step(gpu::Commands& commands, std::initializer_list<gpu::Kernel> shading, uint32_t camera_features = 0);
    /// Traces only the shadow rays that are queued.
    void finish_shadows(gpu::Commands& commands);

    /// shade_hits.comp.glsl for a task such as kShadePaths.
    gpu::Kernel shading(uint32_t task) const;
    const gpu::Buffer& counts() const { return counts_; }

    WaveParameters parameters{};
    bool times_each_kernel = true;

private:
    gpu::Kernel traversal(uint32_t features) const;
    void clear_counts(gpu::Commands& commands);
    void trace_shadows(gpu::Commands& commands);
    void dispatch(gpu::Commands& commands, const gpu::Kernel& kernel, size_t groups_offset, std::string_view section);

    gpu::Device& device_;
    const DeviceScene& scene_;
    WaveQueues& queues_;
    gpu::Buffer counts_;
};

}  // namespace dewdrop::trace
