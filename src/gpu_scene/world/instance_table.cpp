#include "gpu_scene/world/instance_table.hpp"

#include <atomic>
#include <numeric>
#include <unordered_map>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "gpu_scene/split_double.hpp"
#include "gpu_scene/world/box_groups.hpp"
#include "scene/stage/predecessors.hpp"

namespace dewdrop::gpu_scene {
namespace {

static_assert(sizeof(Instance) == 64);

constexpr uint32_t kLongestRun = 4096;
/// Fewer instances than this between two that moved are sent too, since each range of a copy has its own cost.
constexpr uint32_t kShortestGap = 64;
constexpr uint32_t kNoBatch = UINT32_MAX;

/// Packs a run's copies of a mesh whose box is `own`, and sets the run's bounds and scale.
void pack_run(InstanceRun& run, const Drawable& drawable, const Bounds& own, Instance* packed) {
    const glm::dvec3 center = own.center(), extent = own.size() / 2.0;
    Bounds bounds;
    float largest_scale = 0;
    double sum = 0;  // Unlike a minimum or a maximum, it keeps a NaN.
    for (const glm::dmat4x3& transform : std::span(drawable.transforms).subspan(run.first_copy, run.count)) {
        const glm::dvec3 &x = transform[0], &y = transform[1], &z = transform[2], &position = transform[3];
        Instance& instance = *packed++;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            instance.linear[0][axis] = float(x[axis]);
            instance.linear[1][axis] = float(y[axis]);
            instance.linear[2][axis] = float(z[axis]);
            std::tie(instance.position_high[axis], instance.position_low[axis]) = split_double(position[axis]);
            const double middle = x[axis] * center.x + y[axis] * center.y + z[axis] * center.z + position[axis];
            const double reach =
                std::abs(x[axis]) * extent.x + std::abs(y[axis]) * extent.y + std::abs(z[axis]) * extent.z;
            bounds.min[axis] = std::min(bounds.min[axis], middle - reach);
            bounds.max[axis] = std::max(bounds.max[axis], middle + reach);
            sum += std::abs(middle) + reach;
        }
        const auto scale = float(std::sqrt(std::max({glm::dot(x, x), glm::dot(y, y), glm::dot(z, z)})));
        instance.scale = glm::dot(glm::cross(x, y), z) < 0 ? -scale : scale;
        largest_scale = std::max(largest_scale, scale);
    }
    // Metres. Shaders square lengths, in floats.
    constexpr double kFarthest = 1e19;
    if (!(sum < kFarthest))
        fail("object \"{}\" has a transform or a pose that is not finite, or is too large", drawable.name);
    run.bounds = bounds;
    run.scale = largest_scale;
}

/// The farthest along any axis of the mesh that a step of one metre in the world can lead.
double mesh_units_per_metre(const glm::dmat3& linear) {
    const glm::dmat3 rows = glm::transpose(glm::inverse(linear));
    const double most = std::max({glm::length(rows[0]), glm::length(rows[1]), glm::length(rows[2])});
    return std::isfinite(most) ? most : 0;  // A flattened copy is not displaced.
}

/// A shader knows each copy by its number in its own drawable, and a batch has one pose, now and before.
bool can_share_batch(const Drawable& drawable) {
    return !drawable.pose && !drawable.material->shader && drawable.mesh->influences_per_vertex == 0 &&
           drawable.mesh->morph_targets.empty();
}

}  // namespace

InstanceTable::InstanceTable(Resources& resources, List list, Use use, const InstanceTable* earlier,
                             std::vector<Bounds>& changes)
    : resources_(resources), list_(std::move(list)) {
    lay_out_runs(make_batches(use));
    upload_object_ids();
    std::vector<uint32_t> fresh(runs_.size());
    std::iota(fresh.begin(), fresh.end(), 0);
    if (earlier) fresh = borrow_from(*earlier, changes);
    write(instances_, fresh, *list_);
    BoxGroups added(runs_.size());
    for (const uint32_t run : fresh) added.add(run, drawn_bounds(runs_[run]));
    added.append_to(changes);
}

InstanceTable::Shape InstanceTable::shape_of(const Drawable* drawable) {
    if (!drawable) return {};
    return {drawable->mesh.get(), drawable->material.get(), drawable->transforms.size(),
            drawable->object_id,  drawable->id_per_copy,    drawable->pose != nullptr};
}

std::vector<uint32_t> InstanceTable::make_batches(Use use) {
    const DrawableList& list = *list_;
    std::vector<uint32_t> batch_of(list.size(), kNoBatch);
    std::map<std::pair<const Mesh*, const Material*>, uint32_t> shared;
    std::vector<Part> parts;
    std::vector<std::string_view> names;
    shapes_.reserve(list.size());
    for (size_t index = 0; index < list.size(); ++index) {
        const Shape& shape = shapes_.emplace_back(shape_of(list[index].get()));
        if (!shape.mesh || !shape.material) fail("drawable {} needs a mesh and a material", index);
        const Drawable& drawable = *list[index];
        batch_of[index] = parts.size();
        if (can_share_batch(drawable))
            batch_of[index] = shared.try_emplace({shape.mesh, shape.material}, parts.size()).first->second;
        if (batch_of[index] < parts.size()) continue;
        parts.push_back({drawable.mesh, drawable.material});
        names.emplace_back(drawable.name);
    }

    batches_.reserve(parts.size());
    for (ResidentPart& part : resources_.get(parts, names, use)) batches_.emplace_back(std::move(part));
    uint64_t instances = 0;
    for (size_t index = 0; index < list.size(); ++index) {
        Batch& batch = batches_[batch_of[index]];
        follow_pose_and_scale(batch, *list[index]);
        if (batch.bounds.empty()) continue;
        instances += shapes_[index].copies;
        if (instances > kMostInstances) fail("the scene has over {} copies of meshes; use fewer", kMostInstances);
        batch.copies += shapes_[index].copies;
    }
    instances_ = resources_.device().allocate(instances * sizeof(Instance));
    return batch_of;
}

void InstanceTable::follow_pose_and_scale(Batch& batch, const Drawable& drawable) {
    if (drawable.pose != batch.pose) {
        batch.set_pose(resources_, drawable.pose);
        has_changed_draws_ = true;
    }
    if (batch.max_displacement() == 0) return;
    double most = 0;
    for (const glm::dmat4x3& transform : drawable.transforms) most = std::max(most, mesh_units_per_metre(transform));
    batch.make_room_for_displacement(most);
    has_changed_draws_ = true;
}

void InstanceTable::lay_out_runs(std::span<const uint32_t> batch_of) {
    std::vector<uint32_t> order(batch_of.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](uint32_t drawable) { return batch_of[drawable]; });
    runs_.reserve(order.size());
    uint32_t instance = 0;
    for (const uint32_t drawable : order) {
        Batch& batch = batches_[batch_of[drawable]];
        if (batch.copies == 0) continue;
        if (batch.draw.instances == 0) batch.draw.instances = instances_.address() + sizeof(Instance) * instance;
        const auto copies = uint32_t(shapes_[drawable].copies);
        for (uint32_t copy = 0; copy < copies; copy += kLongestRun)
            runs_.push_back(
                {drawable, copy, std::min(kLongestRun, copies - copy), instance + copy, batch_of[drawable]});
        instance += copies;
    }
}

void InstanceTable::upload_object_ids() {
    std::vector<uint32_t> ids;
    std::vector<std::pair<Batch*, size_t>> starts;
    for (auto first = runs_.begin(); first != runs_.end();) {
        const auto end = std::find_if(first, runs_.end(), [&](const auto& run) { return run.batch != first->batch; });
        Batch& batch = batches_[first->batch];
        batch.draw.object_id = shapes_[first->drawable].object_id;
        const bool has_several = std::any_of(first, end, [&](const InstanceRun& run) {
            return shapes_[run.drawable].id_per_copy || shapes_[run.drawable].object_id != batch.draw.object_id;
        });
        if (has_several) starts.emplace_back(&batch, ids.size());
        for (; has_several && first != end; ++first) {
            const Shape& shape = shapes_[first->drawable];
            for (uint32_t copy = first->first_copy; copy < first->first_copy + first->count; ++copy)
                ids.push_back(shape.object_id + (shape.id_per_copy ? copy : 0));
        }
        first = end;
    }
    object_ids_ = resources_.device().upload(ids);
    for (const auto& [batch, start] : starts) batch->draw.object_ids = object_ids_.address() + sizeof(uint32_t) * start;
}

std::vector<uint32_t> InstanceTable::borrow_from(const InstanceTable& earlier, std::vector<Bounds>& changes) {
    std::unordered_map<const Drawable*, uint32_t> first_runs;
    first_runs.reserve(earlier.runs_.size());
    for (uint32_t run = 0; run < earlier.runs_.size(); ++run)
        first_runs.try_emplace((*earlier.list_)[earlier.runs_[run].drawable].get(), run);

    struct Copy {
        uint64_t from, to, count;
    };
    std::vector<Copy> copies;
    std::vector<uint32_t> fresh;
    std::vector<bool> is_kept(earlier.runs_.size());
    for (uint32_t index = 0; index < runs_.size(); ++index) {
        InstanceRun& run = runs_[index];
        const auto found = first_runs.find((*list_)[run.drawable].get());
        const size_t place = found == first_runs.end() ? SIZE_MAX : found->second + run.first_copy / kLongestRun;
        if (place >= is_kept.size() || is_kept[place]) {
            fresh.push_back(index);
            continue;
        }
        const InstanceRun& old = earlier.runs_[place];
        is_kept[place] = true;
        run.bounds = old.bounds;
        run.scale = old.scale;
        // One copy serves all runs that shift by as much. Any fresh ones between them are written afterwards.
        if (copies.empty() || copies.back().to + old.first_instance != copies.back().from + run.first_instance)
            copies.push_back({old.first_instance, run.first_instance, 0});
        copies.back().count = run.first_instance + run.count - copies.back().to;
    }
    BoxGroups removed(is_kept.size());
    for (size_t run = 0; run < is_kept.size(); ++run) {
        if (!is_kept[run]) removed.add(run, earlier.drawn_bounds(earlier.runs_[run]));
    }
    removed.append_to(changes);
    if (copies.empty()) return fresh;
    resources_.device().submit([&](gpu::Commands& commands) {
        for (const auto& [from, to, count] : copies) {
            commands.copy(earlier.instances_, instances_, count * sizeof(Instance), to * sizeof(Instance),
                          from * sizeof(Instance));
        }
    });
    return fresh;
}

bool InstanceTable::move_to(const List& list, std::vector<Bounds>& changes) {
    if (list->size() != list_->size()) return false;
    std::vector<uint8_t> has_moved(list->size());
    std::atomic<bool> is_alike = true;
    for_each_index(list->size(), kItemsPerObject * list->size(), [&](size_t index) {
        has_moved[index] = (*list)[index] != (*list_)[index];
        if (has_moved[index] && shape_of((*list)[index].get()) != shapes_[index]) is_alike = false;
    });
    if (!is_alike) return false;

    BoxGroups before(runs_.size()), after(runs_.size());
    std::vector<uint32_t> sent, reshaped;
    for (uint32_t index = 0; index < runs_.size(); ++index) {
        const InstanceRun& run = runs_[index];
        if (!has_moved[run.drawable]) continue;
        before.add(index, drawn_bounds(run));
        if (const Batch& batch = batches_[run.batch]; run.first_copy == 0 && (batch.pose || batch.part.binding))
            reshaped.push_back(index);
        if (!sent.empty() && sent.back() + 1 < index &&
            run.first_instance - runs_[sent.back() + 1].first_instance < kShortestGap) {
            while (sent.back() + 1 < index) sent.push_back(sent.back() + 1);
        }
        sent.push_back(index);
    }
    for (const uint32_t index : reshaped)
        follow_pose_and_scale(batches_[runs_[index].batch], *(*list)[runs_[index].drawable]);
    write(instances_, sent, *list);
    for (const uint32_t index : sent) {
        if (has_moved[runs_[index].drawable]) after.add(index, drawn_bounds(runs_[index]));
    }
    before.append_to(changes);
    after.append_to(changes);
    list_ = list;
    return true;
}

void InstanceTable::write(const gpu::Buffer& buffer, std::span<const uint32_t> runs, const DrawableList& list) {
    std::vector<gpu::Range> ranges;
    std::vector<uint32_t> starts;
    starts.reserve(runs.size());
    uint32_t total = 0;
    for (const uint32_t index : runs) {
        const InstanceRun& run = runs_[index];
        const uint64_t offset = sizeof(Instance) * run.first_instance;
        if (ranges.empty() || ranges.back().offset + ranges.back().bytes != offset) ranges.push_back({offset, 0});
        ranges.back().bytes += sizeof(Instance) * run.count;
        starts.push_back(std::exchange(total, total + run.count));
    }
    auto* const packed = reinterpret_cast<Instance*>(resources_.device().stage(buffer, ranges).data());
    for_each_index(runs.size(), total + kItemsPerObject * runs.size(), [&](size_t index) {
        InstanceRun spare;
        InstanceRun& run = &buffer == &instances_ ? runs_[runs[index]] : spare = runs_[runs[index]];
        pack_run(run, *list[run.drawable], batches_[run.batch].bounds, packed + starts[index]);
    });
}

void InstanceTable::measure_motion_from(const List& earlier) {
    previous_ = {};
    if (std::exchange(has_previous_poses_, false)) {
        for (Batch& batch : batches_) {
            batch.previous_poses.reset();
            batch.draw.previous_poses = batch.draw.poses;
        }
        has_changed_draws_ = true;
    }
    if (!earlier || earlier == list_) return;

    const DrawableList before = predecessors_in(*earlier, *list_);
    std::vector<uint32_t> moved;
    for (uint32_t index = 0; index < runs_.size(); ++index) {
        const InstanceRun& run = runs_[index];
        const Drawable &then = *before[run.drawable], &now = *(*list_)[run.drawable];
        if (&then == &now) continue;
        moved.push_back(index);
        Batch& batch = batches_[run.batch];
        if (run.first_copy > 0 || then.pose == now.pose || batch.copies != now.transforms.size()) continue;
        if (then.pose) batch.part.mesh->bounds.check(*then.pose);
        batch.previous_poses = then.pose ? resources_.get(then.pose) : nullptr;
        batch.draw.previous_poses = then.pose ? batch.previous_poses->frames_for(*now.mesh) : PoseFrames{};
        has_previous_poses_ = has_changed_draws_ = true;
    }
    if (moved.empty()) return;
    gpu::Device& device = resources_.device();
    previous_ = moved.size() < runs_.size()
                    ? device.gather(std::array{gpu::Extent{instances_, instances_.size()}}, gpu::Memory::transient)
                    : device.allocate(instances_.size(), gpu::Memory::transient);
    write(previous_, moved, before);
}

}  // namespace dewdrop::gpu_scene
