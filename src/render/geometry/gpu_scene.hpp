#pragma once

#include <memory>
#include <vector>

#include <dewdrop/snapshot.hpp>

#include "render/geometry/batch.hpp"

namespace dewdrop::render {

/// A run of instances, counting through all the draws.
struct InstanceRange {
    uint32_t first = 0;
    uint32_t count = 0;
};

/// What the passes need to know about the geometry as a whole.
struct SceneSummary {
    Geometry geometry{};
    Bounds bounds;
    InstanceRange opaque;
    InstanceRange see_through;
    uint32_t flags = 0;  ///< Every draw's flags, or-ed together.
    double triangles = 0;

    InstanceRange all() const { return {0, opaque.count + see_through.count}; }
    /// The first constant of every kernel that reads geometry.
    uint32_t features() const {
        return ((flags & ((1u << kMapCount) - 1)) != 0 ? kFeatureTextures : 0) |
               ((flags & kDrawPosed) != 0 ? kFeaturePoses : 0) | ((flags & kDrawTerrain) != 0 ? kFeatureTerrain : 0);
    }
};

/// Keeps a device's copy of a snapshot's geometry up to date, uploading only what it has not seen.
class GpuScene {
public:
    explicit GpuScene(gpu::Device& device) : device_(device), meshes_(device), materials_(device) {}

    /// If it throws, the scene stays as it was.
    void update(const Snapshot& snapshot);

    /// Whether place_crowds() must run before anything is drawn.
    bool has_unplaced_crowds() const { return unplaced_; }
    void place_crowds(gpu::Commands& commands);

    const SceneSummary& summary() const { return summary_; }
    /// Boxes around what the last update added, moved or removed.
    const std::vector<Bounds>& changes() const { return changes_; }
    /// With no address if there is no terrain.
    GpuHeights ground() const { return terrain_ ? terrain_->terrain->heights() : GpuHeights{}; }
    /// No geometry is nearer to `point` than this.
    double clearance(const glm::dvec3& point) const;

private:
    using Batches = std::vector<std::shared_ptr<const Batch>>;
    struct CrowdEntry {
        ResidentCrowd resident;
        Batches parts;
    };
    using Crowds = std::vector<std::shared_ptr<const CrowdEntry>>;

    Batches find_or_upload(const DrawableList& drawables);
    Crowds find_or_upload(const std::vector<std::shared_ptr<const Crowd>>& crowds);
    std::shared_ptr<const ResidentTerrain> find_or_upload(const std::shared_ptr<const Terrain>& terrain);
    void replace_batches(Batches batches, const Crowds& crowds);
    void upload_draws(const Batches& batches);

    gpu::Device& device_;
    MeshStore meshes_;
    shading::MaterialStore materials_;
    WeakCache<const Drawable*, Batch> known_drawables_;
    WeakCache<const Crowd*, CrowdEntry> known_crowds_;
    WeakCache<const Terrain*, ResidentTerrain> known_terrains_;

    std::shared_ptr<const DrawableList> list_;
    std::shared_ptr<const Batch> terrain_;
    Crowds crowds_;
    Batches batches_;
    Batches previous_batches_;  ///< Kept for a frame, for motion vectors.
    double time_ = 0;
    double previous_time_ = 0;
    bool unplaced_ = false;
    bool draws_have_past_ = false;

    gpu::Buffer draws_;
    SceneSummary summary_;
    std::vector<Bounds> changes_;
    std::vector<Bounds> regions_;  ///< A few boxes that together hold every drawable.
};

}  // namespace dewdrop::render
