#include "render/geometry/gpu_scene.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <unordered_set>

#include "core/fail.hpp"
#include "render/lens.hpp"
#include "scene/deform.hpp"

namespace dewdrop::render {
namespace {

static_assert(sizeof(Draw) % 16 == 0 && sizeof(Instance) == 64);

constexpr uint64_t kMaxInstances = 1 << 26;
/// Leaves a depth 13 bits of mantissa.
constexpr uint32_t kMostIdBits = 46;
/// Longer lists of boxes are merged, so that testing them stays cheap.
constexpr size_t kMostBoxes = 64;

Instance pack_instance(const glm::dmat4x3& transform) {
    const auto [high, low] = split_double(transform[3]);
    const double scale = std::max({glm::length(transform[0]), glm::length(transform[1]), glm::length(transform[2])});
    return {glm::dmat3(transform), high, low, float(glm::determinant(glm::dmat3(transform)) < 0 ? -scale : scale)};
}

Bounds transformed(const Bounds& box, const glm::dmat4x3& transform) {
    const glm::dvec3 center = transform * glm::dvec4(box.center(), 1);
    const glm::dvec3 extent =
        glm::dmat3(glm::abs(transform[0]), glm::abs(transform[1]), glm::abs(transform[2])) * box.size() / 2.0;
    return {center - extent, center + extent};
}

std::vector<Bounds> merged_to_few(const std::vector<Bounds>& boxes) {
    std::vector<Bounds> merged(std::min(boxes.size(), kMostBoxes));
    for (size_t index = 0; index < boxes.size(); ++index)
        merged[index * merged.size() / boxes.size()].include(boxes[index]);
    return merged;
}

}  // namespace

void GpuScene::update(const std::shared_ptr<const DrawableList>& drawables) {
    changes_.clear();
    if (drawables == list_) return;
    Entries entries = drawables ? find_or_upload(*drawables) : Entries();
    std::erase_if(entries, [](const auto& entry) { return entry->bounds.empty(); });
    std::ranges::stable_partition(entries, [](const auto& entry) { return (entry->flags & kDrawSeeThrough) == 0; });
    upload_draws(entries);

    std::unordered_set<const Entry*> removed;
    for (const auto& entry : entries_) removed.insert(entry.get());
    std::vector<Bounds> changed;
    std::vector<Bounds> boxes;
    for (const auto& entry : entries) {
        if (removed.erase(entry.get()) == 0) changed.push_back(entry->bounds);
        boxes.push_back(entry->bounds);
    }
    for (const auto& entry : entries_) {
        if (removed.contains(entry.get())) changed.push_back(entry->bounds);
    }
    changes_ = merged_to_few(changed);
    regions_ = merged_to_few(boxes);
    previous_entries_ = std::exchange(entries_, std::move(entries));
    list_ = drawables;
}

double GpuScene::clearance(const glm::dvec3& point) const {
    double nearest = std::numeric_limits<double>::infinity();
    for (const Bounds& box : regions_)
        nearest = std::min(nearest, glm::distance(point, glm::clamp(point, box.min, box.max)));
    return nearest;
}

GpuScene::Entries GpuScene::find_or_upload(const DrawableList& drawables) {
    Entries entries(drawables.size());
    std::vector<size_t> fresh;
    std::vector<std::shared_ptr<const Mesh>> meshes;
    for (size_t index = 0; index < drawables.size(); ++index) {
        const Drawable* drawable = drawables[index].get();
        if (!drawable || !drawable->mesh || !drawable->material) fail("drawable {} needs a mesh and a material", index);
        entries[index] = known_.find(drawable);
        if (entries[index]) continue;
        fresh.push_back(index);
        meshes.push_back(drawable->pose ? std::make_shared<Mesh>(deform(*drawable->mesh, *drawable->pose))
                                        : drawable->mesh);
    }
    const auto resident = meshes_.get(meshes);
    for (size_t index = 0; index < fresh.size(); ++index) {
        const auto& drawable = drawables[fresh[index]];
        entries[fresh[index]] = known_.get(drawable.get(), [&] { return upload(drawable, resident[index]); });
    }
    return entries;
}

GpuScene::Entry GpuScene::upload(const std::shared_ptr<const Drawable>& drawable,
                                 std::shared_ptr<const ResidentMesh> mesh) {
    Entry entry{drawable, std::move(mesh), materials_.get(drawable->material)};
    if (entry.mesh->bounds.empty()) return entry;
    entry.flags = entry.material->flags;
    if (drawable->material->alpha_mode == AlphaMode::blend) entry.flags |= kDrawSeeThrough;
    if (drawable->material->transmission > 0) entry.flags |= kDrawSeeThrough | kDrawTransmissive;

    std::vector<Instance> instances;
    instances.reserve(drawable->transforms.size());
    for (const glm::dmat4x3& transform : drawable->transforms) {
        const Bounds box = transformed(entry.mesh->bounds, transform);
        if (!std::isfinite(glm::length(vec3(box.min)) + glm::length(vec3(box.max)))) {
            fail("object \"{}\" has a transform that is not finite, or is too large", drawable->name);
        }
        instances.push_back(pack_instance(transform));
        entry.bounds.include(box);
    }
    entry.instances = device_.upload(instances);
    return entry;
}

void GpuScene::upload_draws(const Entries& entries) {
    // A drawable takes the place of the one that came at the same turn among its object's parts.
    std::unordered_map<uint32_t, std::vector<const Entry*>> predecessors;
    for (const auto& entry : std::ranges::reverse_view(entries_))
        predecessors[entry->source->object_id].push_back(entry.get());
    const auto predecessor_of = [&](const Entry& entry) {
        std::vector<const Entry*>& waiting = predecessors[entry.source->object_id];
        if (waiting.empty()) return &entry;
        const Entry* earlier = waiting.back();
        waiting.pop_back();
        const bool alike =
            earlier->source->mesh == entry.source->mesh && earlier->instances.size() == entry.instances.size();
        return alike ? earlier : &entry;
    };

    SceneSummary summary;
    std::vector<Draw> draws;
    uint64_t ids = 0;
    for (const auto& entry : entries) {
        const size_t copies = entry->source->transforms.size();
        if (summary.all().count + copies > kMaxInstances)
            fail("the scene has over {} copies of meshes; use fewer", kMaxInstances);
        const Entry& earlier = *predecessor_of(*entry);
        draws.push_back({.mesh = entry->mesh->record,
                         .instances = entry->instances.address(),
                         .material = entry->material->record.address(),
                         .first_id = ids,
                         .first_instance = summary.all().count,
                         .flags = entry->flags,
                         .previous_instances = earlier.instances.address(),
                         .previous_positions = entry->mesh->record.positions,
                         .object_id = entry->source->object_id});
        ids += copies << (entry->mesh->record.cluster_bits + kTriangleBits);
        (entry->flags & kDrawSeeThrough ? summary.see_through : summary.opaque).count += copies;
        summary.bounds.include(entry->bounds);
        summary.flags |= entry->flags;
        summary.triangles += double(copies) * entry->source->mesh->triangle_count();
    }
    const uint32_t id_bits = std::max<uint32_t>(kLeastIdBits, std::bit_width(ids));
    if (id_bits > kMostIdBits)
        fail("the scene's {:.3g} triangles are too many to number; use fewer copies", summary.triangles);

    draws_ = device_.upload(draws);
    summary.see_through.first = summary.opaque.count;
    summary.geometry = {draws_.address(), uint32_t(draws.size()), UINT32_MAX << (id_bits - 32)};
    summary_ = summary;
}

}  // namespace dewdrop::render
