#pragma once

#include <deque>

#include "gpu_scene/world/close_layers.hpp"
#include "gpu_scene/world/draw_table.hpp"
#include "gpu_scene/world/instance_table.hpp"

namespace dewdrop::gpu_scene {

/// The part of a snapshot that a World holds. Equal pointers mean equal contents.
struct Contents {
    explicit Contents(const Snapshot& snapshot)
        : drawables(snapshot.drawables), crowds(snapshot.crowds), terrain(snapshot.terrain) {}

    std::shared_ptr<const DrawableList> drawables;
    std::vector<std::shared_ptr<const Crowd>> crowds;
    std::shared_ptr<const Terrain> terrain;

    bool operator==(const Contents&) const = default;
};

/// A snapshot's geometry on the device, and where it has changed. Time, lights and cameras are its users' concern.
class World {
public:
    /// What it shares with `donor`, which may be null, is copied on the device.
    World(Resources& resources, const Contents& contents, Use use, const std::shared_ptr<const World>& donor);

    /// Sends only what differs. If it throws, the world is broken.
    void update(const Contents& contents, Use use);
    bool is_broken() const { return is_broken_; }
    const Contents& contents() const { return contents_; }
    /// Counts the updates that changed something.
    uint64_t version() const { return version_; }

    const InstanceTable& drawables() const { return *drawables_; }
    const std::vector<Batch>& crowd_parts() const { return crowd_parts_; }
    /// Brings the crowds' instances and poses to `time`. It ends with a barrier.
    void place_crowds(gpu::Commands& commands, double time, double previous_time) const;
    /// Around the full meshes and the crowds, without the terrain. It does not depend on the world's Use.
    Bounds mesh_bounds(double time) const;

    // The rest is for rasterising.

    /// Motion is measured from `earlier`; there is none if that is null.
    const DrawTable& draws(const std::shared_ptr<const DrawableList>& earlier);
    /// With no address if there is no terrain.
    GpuHeights ground() const { return terrain_ ? terrain_->heights() : GpuHeights{}; }

    // Each of these gives a few boxes.
    /// Around everything.
    std::vector<Bounds> regions(double time) const;
    std::vector<Bounds> crowd_regions(double time) const;
    /// Around the drawables whose shaders can change their shadows with the time, or with the camera.
    const std::vector<Bounds>& shaped_by_time() const { return shaped_by_time_; }
    std::vector<Bounds> shaped_by_camera(double time) const;  ///< With the crowds, if theirs can.
    /// Around what has been added, moved or removed since a version of this world or of its donor; unset if that is
    /// not known.
    std::optional<std::vector<Bounds>> changes_since(const World* seen, uint64_t version) const;

private:
    void set_crowds_and_terrain();
    void find_regions();

    Resources& resources_;
    Contents contents_;
    Use use_;
    bool is_broken_ = false;
    uint64_t version_ = 0;

    std::unique_ptr<InstanceTable> drawables_;
    std::vector<std::shared_ptr<const ResidentCrowd>> crowds_;
    std::vector<Batch> crowd_parts_;
    std::shared_ptr<const ResidentTerrain> terrain_;
    CloseLayers layers_;
    std::optional<DrawTable> draws_;

    std::deque<std::vector<Bounds>> changes_;  ///< Of the last few updates, the latest first.
    /// If set, the first entry that `changes_` ever had is from this version of that world.
    std::weak_ptr<const World> donor_;
    uint64_t donor_version_ = 0;
    // Without the crowds, which move.
    std::vector<Bounds> regions_;
    std::vector<Bounds> shaped_by_time_;
    std::vector<Bounds> shaped_by_camera_;
};

}  // namespace dewdrop::gpu_scene
