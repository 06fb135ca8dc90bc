#pragma once

#include <array>
#include <map>

#include "trace/gpu/gpu_scene.hpp"
#include "trace/gpu/wave.h"
#include "trace/integrator.hpp"

namespace dewdrop::trace {

/// The arrays of two queues of paths, one of shadow rays, the hits and what is gathered. Together they can be larger
/// than one allocation may be.
using WaveQueues = std::array<gpu::Buffer, 2 * 5 + 4 + 3>;

/// The path tracer on a Vulkan device. A slice is one wave.
class WavefrontPathTracer : public Integrator {
public:
    /// `queues` grow as needed. They are slow to allocate, so are best kept from one image to the next.
    WavefrontPathTracer(gpu::Device& device, const GpuScene& scene, const LightTables& lights, WaveQueues& queues);

    void start(const PathSettings& settings) override;
    SliceLimits limits() const override;
    uint32_t prepare(uint32_t first_sample) override;
    void trace(const Slice& slice) override;
    std::vector<vec4> sums() override;
    void report(FrameStats& stats) const override;

private:
    void reserve_queues(uint64_t paths);
    gpu::Kernel traversal(uint32_t features) const;
    void record_start(gpu::Commands& commands);
    void record_step(gpu::Commands& commands);
    void run(const std::function<void(gpu::Commands&)>& record);

    gpu::Device& device_;
    const GpuScene& scene_;
    WaveQueues& queues_;
    DeviceArrays light_arrays_;
    gpu::Buffer sums_;
    gpu::Buffer counts_;
    gpu::Buffer counts_on_host_;
    WaveParameters parameters_{};

    uint32_t expected_steps_ = 0;  ///< How many the last wave took.
    std::map<std::string, double> milliseconds_;
    std::map<std::string, double> ray_counts_;
};

}  // namespace dewdrop::trace
