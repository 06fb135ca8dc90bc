#pragma once

#include <memory>
#include <vector>

#include <dewdrop/snapshot.hpp>

#include "render/geometry/mesh_store.hpp"
#include "shading/material_store.hpp"

namespace dewdrop::render {

/// A run of instances, counting through all the draws.
struct InstanceRange {
    uint32_t first = 0;
    uint32_t count = 0;
};

/// What the passes need to know about the drawables as a whole.
struct SceneSummary {
    Geometry geometry{};
    Bounds bounds;
    InstanceRange opaque;
    InstanceRange see_through;
    uint32_t flags = 0;  ///< Every draw's flags, or-ed together.
    double triangles = 0;

    InstanceRange all() const { return {0, opaque.count + see_through.count}; }
};

/// Keeps a device's copy of a snapshot's drawables up to date, uploading only those that it has not seen.
class GpuScene {
public:
    explicit GpuScene(gpu::Device& device) : device_(device), meshes_(device), materials_(device) {}

    /// If it throws, the scene stays as it was.
    void update(const std::shared_ptr<const DrawableList>& drawables);

    const SceneSummary& summary() const { return summary_; }
    /// Boxes around what the last update added, moved or removed.
    const std::vector<Bounds>& changes() const { return changes_; }
    /// No geometry is nearer to `point` than this.
    double clearance(const glm::dvec3& point) const;

private:
    struct Entry {
        std::shared_ptr<const Drawable> source;
        std::shared_ptr<const ResidentMesh> mesh;
        std::shared_ptr<const shading::ResidentMaterial> material;
        gpu::Buffer instances;
        Bounds bounds;
        uint32_t flags = 0;
    };
    using Entries = std::vector<std::shared_ptr<const Entry>>;

    Entries find_or_upload(const DrawableList& drawables);
    Entry upload(const std::shared_ptr<const Drawable>& drawable, std::shared_ptr<const ResidentMesh> mesh);
    void upload_draws(const Entries& entries);

    gpu::Device& device_;
    MeshStore meshes_;
    shading::MaterialStore materials_;
    WeakCache<const Drawable*, Entry> known_;

    std::shared_ptr<const DrawableList> list_;
    Entries entries_;
    Entries previous_entries_;  ///< Kept for a frame, for motion vectors.
    gpu::Buffer draws_;
    SceneSummary summary_;
    std::vector<Bounds> changes_;
    std::vector<Bounds> regions_;  ///< A few boxes that together hold everything.
};

}  // namespace dewdrop::render
