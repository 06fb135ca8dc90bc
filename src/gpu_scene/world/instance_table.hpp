#pragma once

#include <utility>

#include "gpu_scene/world/batch.hpp"

namespace dewdrop::gpu_scene {

constexpr uint32_t kMostInstances = 1 << 26;

/// Copies of one drawable that lie in a row in the table. They are packed by one thread, and bounded by one box.
struct InstanceRun {
    uint32_t drawable = 0;
    uint32_t first_copy = 0;
    uint32_t count = 0;
    uint32_t first_instance = 0;
    uint32_t batch = 0;
    float scale = 0;  ///< The greatest of any copy.
    Bounds bounds;    ///< In the world, around the full meshes.
};

/// The transforms of a list of drawables in one flat buffer, batch by batch. Rigid drawables that share a mesh and a
/// material share a batch, and so cost the device what one drawable with as many copies does.
class InstanceTable {
public:
    using List = std::shared_ptr<const DrawableList>;

    /// Lays a list out. Drawables that `earlier` has too are copied from it on the device. Adds to `changes` a few
    /// boxes around what the two do not share.
    InstanceTable(Resources& resources, List list, Use use, const InstanceTable* earlier, std::vector<Bounds>& changes);

    /// If `list` differs only in its transforms and poses, writes those that changed, adds to `changes` a few boxes
    /// around where they were and are, and returns true. If it throws, the table must not be used again.
    bool move_to(const List& list, std::vector<Bounds>& changes);

    /// Finds where each drawable was in another list: the part at the same turn among those with its object id.
    void measure_motion_from(const List& earlier);
    /// See Geometry::to_previous_instances.
    uint64_t to_previous_instances() const { return previous_ ? previous_.address() - instances_.address() : 0; }

    const List& list() const { return list_; }
    const std::vector<Batch>& batches() const { return batches_; }
    const std::vector<InstanceRun>& runs() const { return runs_; }  ///< In the order of their instances.
    /// Whether any batch's draw has changed since the last call.
    bool take_changed_draws() { return std::exchange(has_changed_draws_, false); }

    /// Around all that may be drawn of a run.
    Bounds drawn_bounds(const InstanceRun& run) const {
        const double overhang = batches_[run.batch].overhang(run.scale);
        return {run.bounds.min - overhang, run.bounds.max + overhang};
    }

private:
    /// All of a drawable that decides where its copies lie.
    struct Shape {
        const Mesh* mesh = nullptr;
        const Material* material = nullptr;
        size_t copies = 0;
        uint32_t object_id = 0;
        bool id_per_copy = false;
        bool is_posed = false;

        bool operator==(const Shape&) const = default;
    };

    static Shape shape_of(const Drawable* drawable);
    /// Returns each drawable's batch.
    std::vector<uint32_t> make_batches(Use use);
    void lay_out_runs(std::span<const uint32_t> batch_of);
    void upload_object_ids();
    /// Returns the runs that `earlier` does not have.
    std::vector<uint32_t> borrow_from(const InstanceTable& earlier, std::vector<Bounds>& changes);
    void follow_pose_and_scale(Batch& batch, const Drawable& drawable);
    /// Sends the transforms that `list` has for these runs, which are in order. Only `instances_` sets their bounds.
    void write(const gpu::Buffer& buffer, std::span<const uint32_t> runs, const DrawableList& list);

    Resources& resources_;
    List list_;
    std::vector<Shape> shapes_;
    std::vector<Batch> batches_;
    std::vector<InstanceRun> runs_;
    gpu::Buffer instances_;
    gpu::Buffer object_ids_;
    gpu::Buffer previous_;  ///< Like `instances_`; none if nothing has moved.
    bool has_previous_poses_ = false;
    bool has_changed_draws_ = true;
};

}  // namespace dewdrop::gpu_scene
