#pragma once

#include "render/geometry/batch.hpp"
#include "render/shaders/scene_kernels.hpp"

namespace dewdrop::render {

/// What the passes need to know about the geometry as a whole.
struct SceneSummary {
    Geometry geometry{};
    // In the order of their draws. Each can be drawn by kernels that are built for no more than it has.
    DrawSet plain;
    DrawSet painted;  ///< With a surface function that makes no holes.
    DrawSet altered;  ///< Opaque, but displaced or cut out.
    DrawSet see_through;
    uint64_t plain_ids = 0;  ///< Those below this are of plain draws.
    double triangles = 0;
    SceneKernels* kernels = nullptr;

    DrawSet opaque() const { return plain + painted + altered; }
    DrawSet all() const { return opaque() + see_through; }

    /// The sets that have something, and that the rasteriser does best to draw apart.
    std::vector<DrawSet> by_raster(bool with_see_through) const {
        std::vector<DrawSet> sets{plain + painted, altered, with_see_through ? see_through : DrawSet()};
        std::erase_if(sets, [](const DrawSet& set) { return set.count == 0; });
        return sets;
    }

    /// For every draw. See SceneKernels::get().
    gpu::Kernel kernel(const KernelSource& source, Reads reads, const glm::uvec3& constants = {}) const {
        return kernels->get(source, all(), reads, constants);
    }
};

/// The batches of one frame as the device's list of draws, each linked to where it was in the frame before.
class DrawTable {
public:
    explicit DrawTable(gpu::Device& device) : device_(device), kernels_(device) {}

    /// If it throws, the table stays as it was.
    void replace(Batches batches);

    const Batches& batches() const { return batches_; }
    const Batches& previous_batches() const { return previous_batches_; }
    const SceneSummary& summary() const { return summary_; }
    /// If so, it must be replaced for the next frame even if nothing changes.
    bool shows_motion() const { return shows_motion_; }

private:
    gpu::Device& device_;
    SceneKernels kernels_;
    Batches batches_;
    Batches previous_batches_;
    gpu::Buffer draws_;
    SceneSummary summary_{.kernels = &kernels_};
    bool shows_motion_ = false;
};

}  // namespace dewdrop::render
