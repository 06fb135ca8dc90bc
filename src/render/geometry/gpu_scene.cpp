#include "render/geometry/gpu_scene.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "core/fail.hpp"
#include "scene/validate.hpp"

namespace dewdrop::render {
namespace {

constexpr uint64_t kMaxInstances = 1 << 26;
/// Leaves a depth 13 bits of mantissa.
constexpr uint32_t kMostIdBits = 46;
/// Longer lists of boxes are merged, so that testing them stays cheap.
constexpr size_t kMostBoxes = 64;

std::vector<Bounds> merged_to_few(const std::vector<Bounds>& boxes) {
    std::vector<Bounds> merged(std::min(boxes.size(), kMostBoxes));
    for (size_t index = 0; index < boxes.size(); ++index)
        merged[index * merged.size() / boxes.size()].include(boxes[index]);
    return merged;
}

/// Matches each batch with the one that came at the same turn among its object's parts in the frame before.
class Predecessors {
public:
    explicit Predecessors(const std::vector<std::shared_ptr<const Batch>>& earlier) {
        for (const auto& batch : earlier) waiting_[batch->draw.object_id].push_back(batch.get());
        for (auto& entry : waiting_) std::ranges::reverse(entry.second);
    }

    /// The batch itself if there is none like it.
    const Batch& take_for(const Batch& batch) {
        std::vector<const Batch*>& waiting = waiting_[batch.draw.object_id];
        if (waiting.empty()) return batch;
        const Batch& earlier = *waiting.back();
        waiting.pop_back();
        const bool alike =
            earlier.mesh == batch.mesh && earlier.copies == batch.copies && earlier.drawable && batch.drawable;
        return alike ? earlier : batch;
    }

private:
    std::unordered_map<uint32_t, std::vector<const Batch*>> waiting_;
};

}  // namespace

void GpuScene::update(const Snapshot& snapshot) {
    changes_.clear();
    Crowds crowds = find_or_upload(snapshot.crowds);
    const auto ground = find_or_upload(snapshot.terrain);
    const auto terrain = !ground                                   ? nullptr
                         : terrain_ && terrain_->terrain == ground ? terrain_
                                                                   : std::make_shared<const Batch>(make_batch(ground));
    // Draws that still point to where things were two frames ago are written again.
    if (snapshot.drawables != list_ || crowds != crowds_ || terrain != terrain_ || draws_have_past_) {
        Batches batches = snapshot.drawables ? find_or_upload(*snapshot.drawables) : Batches();
        if (terrain) batches.push_back(terrain);
        replace_batches(std::move(batches), crowds);
        terrain_ = terrain;
        list_ = snapshot.drawables;
    }
    if (crowds != crowds_ || snapshot.time != time_) {
        for (const auto& crowd : crowds_) changes_.push_back(crowd->resident.bounds(time_));
        for (const auto& crowd : crowds) changes_.push_back(crowd->resident.bounds(snapshot.time));
    }
    const double earlier = crowds_.empty() ? snapshot.time : time_;
    unplaced_ =
        !crowds.empty() && (unplaced_ || crowds != crowds_ || snapshot.time != time_ || earlier != previous_time_);
    previous_time_ = earlier;
    time_ = snapshot.time;
    crowds_ = std::move(crowds);

    summary_.bounds = {};
    for (const Bounds& box : regions_) summary_.bounds.include(box);
    for (const auto& crowd : crowds_) summary_.bounds.include(crowd->resident.bounds(time_));
}

void GpuScene::place_crowds(gpu::Commands& commands) {
    for (const auto& crowd : crowds_) crowd->resident.place(commands, time_, previous_time_);
    commands.barrier();
    commands.end_section("crowds");
    unplaced_ = false;
}

double GpuScene::clearance(const glm::dvec3& point) const {
    double nearest = std::numeric_limits<double>::infinity();
    const auto include = [&](const Bounds& box) {
        if (!box.empty()) nearest = std::min(nearest, glm::distance(point, glm::clamp(point, box.min, box.max)));
    };
    for (const Bounds& box : regions_) include(box);
    for (const auto& crowd : crowds_) include(crowd->resident.bounds(time_));
    return nearest;
}

GpuScene::Batches GpuScene::find_or_upload(const DrawableList& drawables) {
    Batches batches(drawables.size());
    std::vector<size_t> fresh;
    std::vector<std::shared_ptr<const Mesh>> meshes;
    for (size_t index = 0; index < drawables.size(); ++index) {
        const Drawable* drawable = drawables[index].get();
        if (!drawable || !drawable->mesh || !drawable->material) fail("drawable {} needs a mesh and a material", index);
        batches[index] = known_drawables_.find(drawable);
        if (batches[index]) continue;
        fresh.push_back(index);
        meshes.push_back(drawable->mesh);
    }
    const auto resident = meshes_.get(meshes);
    for (size_t index = 0; index < fresh.size(); ++index) {
        const auto& drawable = drawables[fresh[index]];
        batches[fresh[index]] = known_drawables_.get(drawable.get(), [&] {
            return make_batch(device_, drawable, resident[index], materials_.get(drawable->material));
        });
    }
    return batches;
}

GpuScene::Crowds GpuScene::find_or_upload(const std::vector<std::shared_ptr<const Crowd>>& crowds) {
    Crowds entries;
    for (const auto& crowd : crowds) {
        if (!crowd) fail("a snapshot's crowd is null");
        const auto entry = known_crowds_.get(crowd.get(), [&] {
            validate(*crowd);
            const std::vector<Part>& parts = crowd->model->parts;
            std::vector<std::shared_ptr<const Mesh>> meshes;
            std::ranges::transform(parts, std::back_inserter(meshes), &Part::mesh);
            const auto resident = meshes_.get(meshes);
            CrowdEntry fresh{ResidentCrowd(device_, crowd, resident, find_or_upload(crowd->ground))};
            for (size_t part = 0; part < parts.size(); ++part) {
                fresh.parts.push_back(std::make_shared<const Batch>(
                    make_batch(fresh.resident, part, resident[part], materials_.get(parts[part].material))));
            }
            return fresh;
        });
        if (std::ranges::count(entries, entry) == 0) entries.push_back(entry);
    }
    return entries;
}

std::shared_ptr<const ResidentTerrain> GpuScene::find_or_upload(const std::shared_ptr<const Terrain>& terrain) {
    return terrain ? known_terrains_.get(terrain.get(), [&] { return ResidentTerrain(device_, materials_, terrain); })
                   : nullptr;
}

void GpuScene::replace_batches(Batches batches, const Crowds& crowds) {
    for (const auto& crowd : crowds) batches.insert(batches.end(), crowd->parts.begin(), crowd->parts.end());
    std::erase_if(batches, [](const auto& batch) { return batch->copies == 0; });
    std::stable_partition(batches.begin(), batches.end(),
                          [](const auto& batch) { return (batch->draw.flags & kDrawSeeThrough) == 0; });
    upload_draws(batches);

    std::unordered_set<const Batch*> removed;
    for (const auto& batch : batches_) removed.insert(batch.get());
    std::vector<Bounds> changed;
    std::vector<Bounds> boxes;
    for (const auto& batch : batches) {
        if (removed.erase(batch.get()) == 0) changed.push_back(batch->bounds);
        boxes.push_back(batch->bounds);
    }
    for (const auto& batch : batches_) {
        if (removed.contains(batch.get())) changed.push_back(batch->bounds);
    }
    changes_ = merged_to_few(changed);
    regions_ = merged_to_few(boxes);
    previous_batches_ = std::exchange(batches_, std::move(batches));
}

void GpuScene::upload_draws(const Batches& batches) {
    Predecessors predecessors(batches_);
    SceneSummary summary;
    std::vector<Draw> draws;
    uint64_t ids = 0;
    bool has_past = false;
    for (const auto& batch : batches) {
        if (summary.all().count + batch->copies > kMaxInstances)
            fail("the scene has over {} copies of meshes; use fewer", kMaxInstances);
        const Batch& earlier = predecessors.take_for(*batch);
        has_past = has_past || &earlier != batch.get();
        Draw& draw = draws.emplace_back(batch->draw);
        draw.first_id = ids;
        draw.first_instance = summary.all().count;
        draw.previous_instances = earlier.draw.instances;
        draw.previous_poses = earlier.draw.poses;
        ids += batch->copies << (draw.mesh.cluster_bits + kTriangleBits);
        (draw.flags & kDrawSeeThrough ? summary.see_through : summary.opaque).count += batch->copies;
        summary.flags |= draw.flags;
        summary.triangles += batch->triangles;
    }
    const uint32_t id_bits = std::max<uint32_t>(kLeastIdBits, std::bit_width(ids));
    if (id_bits > kMostIdBits)
        fail("the scene's {:.3g} triangles are too many to number; use fewer copies", summary.triangles);

    draws_ = device_.upload(draws);
    summary.see_through.first = summary.opaque.count;
    summary.geometry = {draws_.address(), uint32_t(draws.size()), UINT32_MAX << (id_bits - 32)};
    summary_ = summary;
    draws_have_past_ = has_past;
}

}  // namespace dewdrop::render
