#pragma once

#include "render/geometry/draw_table.hpp"
#include "render/geometry/residents.hpp"

namespace dewdrop::render {

/// Keeps a device's copy of a snapshot's geometry up to date, and knows where it has changed.
class GpuScene {
public:
    explicit GpuScene(gpu::Device& device) : residents_(device), draws_(device) {}

    /// If it throws, the scene stays as it was.
    void update(const Snapshot& snapshot);
    /// Tells shader materials of the camera. Call it after each update.
    void set_camera(const Lens& camera);

    /// Whether place_crowds() must run before anything is drawn.
    bool has_unplaced_crowds() const { return !crowds_.empty() && placed_ != times_; }
    void place_crowds(gpu::Commands& commands);

    const SceneSummary& summary() const { return draws_.summary(); }
    Bounds bounds() const;
    /// Boxes around what was added, moved or removed since the last call.
    std::vector<Bounds> take_changes() { return std::exchange(changes_, {}); }
    /// With no address if there is no terrain.
    GpuHeights ground() const { return terrain_ ? terrain_->terrain->heights() : GpuHeights{}; }
    /// No geometry is nearer to `point` than this.
    double clearance(const glm::dvec3& point) const;

private:
    /// Seconds.
    struct Times {
        double now = 0;
        double before = 0;
        bool operator==(const Times&) const = default;
    };

    void note_replaced_batches();
    /// A few boxes that together hold everything.
    std::vector<Bounds> regions() const;

    Residents residents_;
    DrawTable draws_;
    std::shared_ptr<const DrawableList> list_;
    std::shared_ptr<const Batch> terrain_;
    Crowds crowds_;
    Times times_;
    std::optional<Times> placed_;  ///< For which the crowds were last placed.

    std::vector<Bounds> changes_;
    // Without the crowds, which move.
    std::vector<Bounds> regions_;
    std::vector<Bounds> shaped_by_time_;
    std::vector<Bounds> shaped_by_camera_;
};

}  // namespace dewdrop::render
