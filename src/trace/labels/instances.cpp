#include "trace/labels/instances.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <unordered_map>

namespace dewdrop::trace {
namespace {

const PlacedObject* object_with(uint32_t instance_id, const Snapshot& snapshot) {
    if (!snapshot.objects) return nullptr;
    const auto next = std::ranges::upper_bound(*snapshot.objects, instance_id, {},
                                               [](const auto& object) { return object ? object->instance_id : 0; });
    const PlacedObject* object = next == snapshot.objects->begin() ? nullptr : (next - 1)->get();
    return object && instance_id - object->instance_id < object->placements.size() ? object : nullptr;
}

LabelledInstance instance_with(const LabelledSurface& surface, const Snapshot& snapshot) {
    if (const Crowd* crowd = surface.crowd) {
        return {.copy = surface.copy,
                .to_world = placement_of(*crowd, crowd->characters[surface.copy], snapshot.time).matrix()};
    }
    const uint32_t id = surface.label.instance_id;
    const PlacedObject* object = surface.drawable->labels.empty() ? nullptr : object_with(id, snapshot);
    if (!object) return {.to_world = surface.drawable->transforms[surface.copy]};
    return {{}, object, id - object->instance_id, object->placements[id - object->instance_id]};
}

}  // namespace

InstanceList::InstanceList(const Snapshot& snapshot, std::span<const LabelledSurface> surfaces)
    : instance_of(surfaces.size()) {
    std::vector<uint32_t> order(surfaces.size());
    std::iota(order.begin(), order.end(), 0);
    // Each processor has its own order, and an unlisted instance takes the frame of its first surface.
    std::unordered_map<const Drawable*, size_t> ranks;
    for (size_t index = 0; snapshot.drawables && index < snapshot.drawables->size(); ++index)
        ranks.emplace((*snapshot.drawables)[index].get(), index);
    std::vector<std::tuple<uint32_t, size_t, uint32_t>> keys;
    keys.reserve(surfaces.size());
    for (const LabelledSurface& surface : surfaces)
        keys.emplace_back(surface.label.instance_id, ranks[surface.drawable], surface.copy);
    std::ranges::stable_sort(order, {}, [&](uint32_t index) { return keys[index]; });
    for (const uint32_t index : order) {
        const LabelledSurface& surface = surfaces[index];
        if (instances.empty() || instances.back().surfaces[0]->label.instance_id != surface.label.instance_id)
            instances.push_back(instance_with(surface, snapshot));
        instances.back().surfaces.push_back(&surface);
        instance_of[index] = uint32_t(instances.size() - 1);
    }
}

}  // namespace dewdrop::trace
