#include "gpu_scene/world/world.hpp"

#include <algorithm>

#include "gpu_scene/world/box_groups.hpp"

namespace dewdrop::gpu_scene {
namespace {

constexpr size_t kUpdatesRemembered = 8;

InstanceTable::List list_of(const Contents& contents) {
    return contents.drawables ? contents.drawables : std::make_shared<const DrawableList>();
}

}  // namespace

World::World(Resources& resources, const Contents& contents, Use use, const std::shared_ptr<const World>& donor)
    : resources_(resources), contents_(contents), use_(use) {
    set_crowds_and_terrain();
    std::vector<Bounds> changes;
    drawables_ = std::make_unique<InstanceTable>(resources, list_of(contents), use,
                                                 donor ? donor->drawables_.get() : nullptr, changes);
    find_regions();
    if (!donor || donor->use_ != use || donor->contents_.crowds != contents.crowds ||
        donor->contents_.terrain != contents.terrain)
        return;
    donor_ = donor;
    donor_version_ = donor->version_;
    changes_.push_front(std::move(changes));
}

void World::update(const Contents& contents, Use use) {
    const bool needs_meshlets = use > use_;
    if (contents == contents_ && !needs_meshlets) return;
    is_broken_ = true;
    use_ = std::max(use_, use);
    const Contents before = std::exchange(contents_, contents);

    std::vector<Bounds> changes;
    if (needs_meshlets || contents.drawables != before.drawables) {
        const InstanceTable::List list = list_of(contents);
        if (needs_meshlets || !drawables_->move_to(list, changes))
            drawables_ = std::make_unique<InstanceTable>(resources_, list, use_, drawables_.get(), changes);
    }
    changes_.push_front(std::move(changes));
    changes_.resize(std::min(changes_.size(), kUpdatesRemembered));
    if (needs_meshlets || contents.crowds != before.crowds || contents.terrain != before.terrain) {
        set_crowds_and_terrain();
        changes_.clear();
    }
    find_regions();
    ++version_;
    is_broken_ = false;
}

void World::set_crowds_and_terrain() {
    draws_.reset();
    if (use_ == Use::raster) terrain_ = resources_.get(contents_.terrain);
    crowds_.clear();
    crowd_parts_.clear();
    for (const auto& crowd : contents_.crowds) {
        const std::shared_ptr<const ResidentCrowd> resident = resources_.get(crowd);
        if (std::ranges::count(crowds_, resident) > 0) continue;
        crowds_.push_back(resident);
        const std::vector<Part>& parts = crowd->model->parts;
        const std::vector<std::string_view> names(parts.size(), crowd->name);
        for (ResidentPart& part : resources_.get(parts, names, use_)) {
            Batch& batch = crowd_parts_.emplace_back(std::move(part));
            batch.set_crowd(crowd, resident);
            batch.make_room_for_displacement(1 / resident->scales().x);
        }
    }
}

void World::find_regions() {
    if (use_ != Use::raster) return;
    const std::vector<InstanceRun>& runs = drawables_->runs();
    BoxGroups all(runs.size()), by_time(runs.size()), by_camera(runs.size());
    for (size_t index = 0; index < runs.size(); ++index) {
        const Bounds box = drawables_->drawn_bounds(runs[index]);
        const Batch& batch = drawables_->batches()[runs[index].batch];
        all.add(index, box);
        if (batch.is_shaped_by(&ShaderCode::reads_time)) by_time.add(index, box);
        if (batch.is_shaped_by(&ShaderCode::reads_camera)) by_camera.add(index, box);
    }
    regions_ = shaped_by_time_ = shaped_by_camera_ = {};
    all.append_to(regions_);
    if (terrain_) regions_.push_back(terrain_->bounds());
    by_time.append_to(shaped_by_time_);
    by_camera.append_to(shaped_by_camera_);
}

void World::place_crowds(gpu::Commands& commands, double time, double previous_time) const {
    if (crowds_.empty()) return;
    for (const auto& crowd : crowds_) crowd->place(commands, time, previous_time);
    commands.barrier();
    commands.end_section("crowds");
}

Bounds World::mesh_bounds(double time) const {
    Bounds whole;
    for (const InstanceRun& run : drawables_->runs()) whole.include(run.bounds);
    for (const auto& crowd : crowds_) whole.include(crowd->bounds(time));
    return whole;
}

const DrawTable& World::draws(const std::shared_ptr<const DrawableList>& earlier) {
    drawables_->measure_motion_from(earlier);
    if (drawables_->take_changed_draws()) draws_.reset();
    if (!draws_) {
        const std::span<const Batch> batches = drawables_->batches();
        draws_ = make_draw_table(resources_.device(), batches, layers_.find(batches), terrain_.get(), crowd_parts_);
    }
    draws_->summary.geometry.to_previous_instances = drawables_->to_previous_instances();
    return *draws_;
}

std::vector<Bounds> World::regions(double time) const {
    std::vector<Bounds> boxes = crowd_regions(time);
    boxes.insert(boxes.end(), regions_.begin(), regions_.end());
    return boxes;
}

std::vector<Bounds> World::crowd_regions(double time) const {
    std::vector<Bounds> boxes;
    for (const auto& crowd : crowds_) {
        double overhang = 0;
        for (const Batch& part : crowd_parts_) {
            if (part.crowd == crowd) overhang = std::max(overhang, part.overhang(crowd->scales().y));
        }
        const Bounds box = crowd->bounds(time);
        boxes.push_back({box.min - overhang, box.max + overhang});
    }
    return boxes;
}

std::vector<Bounds> World::shaped_by_camera(double time) const {
    const auto reads_camera = [](const Batch& part) { return part.is_shaped_by(&ShaderCode::reads_camera); };
    std::vector<Bounds> boxes =
        std::ranges::any_of(crowd_parts_, reads_camera) ? crowd_regions(time) : std::vector<Bounds>();
    boxes.insert(boxes.end(), shaped_by_camera_.begin(), shaped_by_camera_.end());
    return boxes;
}

std::optional<std::vector<Bounds>> World::changes_since(const World* seen, uint64_t version) const {
    const bool saw_donor = seen && seen == donor_.lock().get() && version == donor_version_;
    const uint64_t updates = saw_donor ? version_ + 1 : version_ - version;
    if ((seen != this && !saw_donor) || updates > changes_.size()) return std::nullopt;
    std::vector<Bounds> boxes;
    for (size_t age = 0; age < updates; ++age) boxes.insert(boxes.end(), changes_[age].begin(), changes_[age].end());
    return boxes;
}

}  // namespace dewdrop::gpu_scene
