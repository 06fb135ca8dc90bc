#pragma once

#include <atomic>

#include "trace/cpu/rays.hpp"
#include "trace/integrator.hpp"

namespace dewdrop::trace {

/// Follows each path to its end, on all cores.
class CpuPathTracer : public Integrator {
public:
    /// With `uses_packets`, neighbouring camera rays are traced together.
    CpuPathTracer(const CpuRays& rays, bool uses_packets) : rays_(rays), uses_packets_(uses_packets) {}

    void start(const PathSettings& settings) override;
    SliceLimits limits() const override;
    void trace(const Slice& slice) override;
    std::vector<vec4> sums() override { return {sums_.begin(), sums_.end()}; }
    void report(FrameStats& stats) const override;

protected:
    /// Gathers the light along a path whose first ray gave `hit`.
    virtual void finish_path(CpuRays& rays, Intersection hit, Path& path) const;

    const CpuRays& rays() const { return rays_; }
    const PathSettings& settings() const { return settings_; }

private:
    void trace_run(const Slice& slice);
    void finish_guide(CpuRays& rays, Intersection hit, Path& path) const;

    CpuRays rays_;
    bool uses_packets_;
    PathSettings settings_{};
    std::vector<glm::dvec4> sums_;
    std::atomic<uint64_t> ray_count_ = 0;
};

}  // namespace dewdrop::trace
