#pragma once

#include "trace/cpu/rays.hpp"

namespace dewdrop::trace {

/// Paths that take their steps together. The first `size` entries of the arrays after `paths` belong to the paths that
/// are still alive.
class PathBatch {
public:
    static constexpr uint32_t kCapacity = 1024;

    /// Brings the first `count` paths to life, as they leave the camera. See PathSettings for `most_indirect`.
    void start(uint32_t count, float most_indirect = 0);
    uint32_t size() const { return size_; }

    uint32_t place(uint32_t live) const { return places_[live]; }
    Path& path(uint32_t live) { return paths[places_[live]]; }

    /// Sets `hits`.
    void find_hits(CpuRays& rays);

    /// Gives each path the light of its shadow ray if that arrives, and drops the paths that have ended.
    void finish_step(CpuRays& rays);

    std::array<Path, kCapacity> paths;
    std::array<Intersection, kCapacity> hits;
    std::array<ShadowRay, kCapacity> shadows;

private:
    /// A path as its step began.
    struct Before {
        vec3 gathered;
        bool is_sharp;
        uint32_t bounces;
    };

    void clamp_indirect_light();

    uint32_t size_ = 0;
    float most_indirect_ = 0;
    std::array<Before, kCapacity> before_;
    std::array<uint32_t, kCapacity> places_;
    std::array<uint32_t, kCapacity> coverage_keys_;
    std::array<uint32_t, kCapacity> shadowed_;
    std::array<Query, kCapacity> queries_;
    std::array<CpuRays::Coverage, kCapacity> coverages_;
    std::array<Intersection, kCapacity> blockers_;
};

}  // namespace dewdrop::trace
