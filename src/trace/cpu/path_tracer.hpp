#pragma once

#include <atomic>

#include "trace/cpu/path_batch.hpp"
#include "trace/integrator.hpp"

namespace dewdrop::trace {

/// Follows batches of paths to their ends, on all cores.
class CpuPathTracer : public Integrator {
public:
    explicit CpuPathTracer(const CpuRays& rays) : rays_(rays) {}

    void start(const PathSettings& settings, PixelList pixels) override;
    SliceLimits limits() const override;
    void trace(const Slice& slice) override;
    void resolve(const Frontier& done, Image& image) override;
    void report(FrameStats& stats) const override;

protected:
    /// Gathers the light along paths that have just left the camera.
    virtual void finish_paths(CpuRays& rays, PathBatch& batch) const;

    const CpuRays& rays() const { return rays_; }
    const PathSettings& settings() const { return settings_; }

private:
    void trace_run(const Slice& slice);
    void finish_guides(CpuRays& rays, PathBatch& batch) const;

    CpuRays rays_;
    PathSettings settings_{};
    PixelList pixels_;
    std::vector<glm::dvec4> sums_;
    std::atomic<uint64_t> ray_count_ = 0;
};

}  // namespace dewdrop::trace
