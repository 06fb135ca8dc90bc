#pragma once

#include "render/geometry/batch.hpp"
#include "render/shaders/scene_kernels.hpp"

namespace dewdrop::render {

/// A run of instances, counting through all the draws.
struct InstanceRange {
    uint32_t first = 0;
    uint32_t count = 0;
};

/// What the passes need to know about the geometry as a whole.
struct SceneSummary {
    Geometry geometry{};
    InstanceRange opaque;
    InstanceRange see_through;
    uint32_t flags = 0;  ///< Every draw's flags, or-ed together.
    double triangles = 0;
    SceneKernels* kernels = nullptr;

    InstanceRange all() const { return {0, opaque.count + see_through.count}; }

    /// The first constant of every kernel that evaluates this much.
    uint32_t features(Reads reads) const {
        const bool has_textures = reads >= Reads::coverage && (flags & ((1u << kMapCount) - 1)) != 0;
        return (has_textures ? kFeatureTextures : 0) | ((flags & kDrawPosed) != 0 ? kFeaturePoses : 0) |
               ((flags & kDrawTerrain) != 0 ? kFeatureTerrain : 0);
    }

    /// `constants` are the kernel's own, which follow the features.
    gpu::Kernel kernel(const KernelSource& source, Reads reads, const glm::uvec3& constants = {}) const {
        return kernels->get(source, reads, {features(reads), constants.x, constants.y, constants.z});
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
