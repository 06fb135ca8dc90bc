#include "render/geometry/gpu_scene.hpp"

#include <algorithm>
#include <unordered_set>

namespace dewdrop::render {
namespace {

/// Longer lists of boxes are merged, so that testing them stays cheap.
constexpr size_t kMostBoxes = 64;

void append_merged(std::vector<Bounds>& list, const std::vector<Bounds>& boxes) {
    const size_t first = list.size(), count = std::min(boxes.size(), kMostBoxes);
    list.resize(first + count);
    for (size_t index = 0; index < boxes.size(); ++index)
        list[first + index * count / boxes.size()].include(boxes[index]);
}

template <typename Predicate>
std::vector<Bounds> boxes_where(const Batches& batches, const Predicate& holds) {
    std::vector<Bounds> boxes, merged;
    for (const auto& batch : batches) {
        if (holds(*batch)) boxes.push_back(batch->bounds);
    }
    append_merged(merged, boxes);
    return merged;
}

void append_crowds(std::vector<Bounds>& list, const Crowds& crowds, double time) {
    for (const auto& crowd : crowds) {
        Bounds box = crowd->resident.bounds(time);
        double displacement = 0;
        for (const auto& part : crowd->parts) displacement = std::max(displacement, part->max_displacement());
        list.push_back({box.min - displacement, box.max + displacement});
    }
}

}  // namespace

void GpuScene::update(const Snapshot& snapshot) {
    Crowds crowds = residents_.get(snapshot.crowds);
    const std::shared_ptr<const Batch> terrain = residents_.get(snapshot.terrain);
    if (snapshot.drawables != list_ || crowds != crowds_ || terrain != terrain_ || draws_.shows_motion()) {
        Batches batches = snapshot.drawables ? residents_.get(*snapshot.drawables) : Batches();
        if (terrain) batches.push_back(terrain);
        for (const auto& crowd : crowds) batches.insert(batches.end(), crowd->parts.begin(), crowd->parts.end());
        draws_.replace(std::move(batches));
        note_replaced_batches();
        terrain_ = terrain;
        list_ = snapshot.drawables;
    }
    if (crowds != crowds_ || snapshot.time != times_.now) {
        append_crowds(changes_, crowds_, times_.now);
        append_crowds(changes_, crowds, snapshot.time);
        placed_.reset();
    }
    times_ = {snapshot.time, crowds_.empty() ? snapshot.time : times_.now};
    crowds_ = std::move(crowds);
}

void GpuScene::note_replaced_batches() {
    std::unordered_set<const Batch*> removed;
    for (const auto& batch : draws_.previous_batches()) removed.insert(batch.get());
    const Batches& batches = draws_.batches();
    append_merged(changes_, boxes_where(batches, [&](const Batch& batch) { return removed.erase(&batch) == 0; }));
    append_merged(changes_,
                  boxes_where(draws_.previous_batches(), [&](const Batch& batch) { return removed.contains(&batch); }));
    regions_ = boxes_where(batches, [](const Batch&) { return true; });
    shaped_by_time_ =
        boxes_where(batches, [](const Batch& batch) { return batch.is_shaped_by(&ShaderCode::reads_time); });
    shaped_by_camera_ =
        boxes_where(batches, [](const Batch& batch) { return batch.is_shaped_by(&ShaderCode::reads_camera); });
}

void GpuScene::set_camera(const Lens& camera) {
    const MomentChange change = residents_.shaders().set_moment(times_.now, camera);
    if (change.time) append_merged(changes_, shaped_by_time_);
    if (!change.camera || shaped_by_camera_.empty()) return;
    append_merged(changes_, shaped_by_camera_);
    append_crowds(changes_, crowds_, times_.now);
}

void GpuScene::place_crowds(gpu::Commands& commands) {
    for (const auto& crowd : crowds_) crowd->resident.place(commands, times_.now, times_.before);
    commands.barrier();
    commands.end_section("crowds");
    placed_ = times_;
}

std::vector<Bounds> GpuScene::regions() const {
    std::vector<Bounds> boxes = regions_;
    append_crowds(boxes, crowds_, times_.now);
    return boxes;
}

Bounds GpuScene::bounds() const {
    Bounds whole;
    for (const Bounds& box : regions()) whole.include(box);
    return whole;
}

double GpuScene::clearance(const glm::dvec3& point) const {
    double nearest = std::numeric_limits<double>::infinity();
    for (const Bounds& box : regions()) {
        if (!box.empty()) nearest = std::min(nearest, glm::distance(point, glm::clamp(point, box.min, box.max)));
    }
    return nearest;
}

}  // namespace dewdrop::render
