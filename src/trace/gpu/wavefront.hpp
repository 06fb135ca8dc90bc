#pragma once

#include <map>

#include "trace/gpu/wave.hpp"
#include "trace/integrator.hpp"

namespace dewdrop::trace {

/// The path tracer on a Vulkan device. A slice is one wave. It takes the shared scene's lock only to submit.
class WavefrontPathTracer : public Integrator {
public:
    WavefrontPathTracer(gpu_scene::GpuScene& shared, const DeviceScene& scene, WaveQueues& queues);

    void start(const PathSettings& settings, PixelList pixels) override;
    SliceLimits limits() const override;
    uint32_t prepare(uint32_t first_sample) override;
    void trace(const Slice& slice) override;
    void resolve(const Frontier& done, Image& image) override;
    void report(FrameStats& stats) const override;

private:
    void run(const std::function<void(gpu::Commands&)>& record);

    gpu_scene::GpuScene& shared_;
    gpu::Device& device_;
    Wave wave_;
    gpu::Buffer pixels_;
    gpu::Buffer sums_;
    gpu::Buffer counts_on_host_;

    uint32_t expected_steps_ = 0;  ///< How many the last wave took.
    std::map<std::string, double> milliseconds_;
    std::map<std::string, double> ray_counts_;
};

}  // namespace dewdrop::trace
