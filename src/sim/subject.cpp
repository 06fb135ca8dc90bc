#include "sim/subject.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "scene/name_list.hpp"

namespace dewdrop {
namespace {

constexpr int kSampledTimes = 24;
constexpr size_t kMaxSamplingWork = 4'000'000;  ///< Vertices and copies, beyond the first look.

/// A box to frame in the place of what has no drawables.
std::shared_ptr<const Drawable> stand_in_for(const Bounds& bounds, const std::string& name = {}) {
    Drawable box{std::make_shared<const Mesh>(make_mesh({})), std::make_shared<const Material>()};
    box.name = name;
    box.object_id = 0;
    if (!bounds.empty())
        box.transforms.emplace_back(Transform{.position = bounds.center(), .scale = bounds.size()}.matrix());
    return std::make_shared<const Drawable>(std::move(box));
}

double footprint_of(const Bounds& bounds) {
    return bounds.empty() ? 0 : bounds.size().x * bounds.size().z;
}

/// A floor is a thin, level thing beneath the rest, and much wider.
bool is_floor_under(const Bounds& rest, const Bounds& floor) {
    constexpr double kThickest = 0.125, kLeastSpread = 2;
    const glm::dvec3 size = floor.size();
    return !rest.empty() && size.y <= kThickest * std::min(size.x, size.z) && floor.max.y <= rest.center().y &&
           footprint_of(floor) > kLeastSpread * footprint_of(rest) && rest.min.x < floor.max.x &&
           rest.max.x > floor.min.x && rest.min.z < floor.max.z && rest.max.z > floor.min.z;
}

bool has_falling_things(const Scene& scene) {
    return !scene.cloths.empty() || std::ranges::any_of(scene.objects, is_dynamic);
}

/// Takes out the widest object for as long as that is a floor. Where things fall, the part that they land on stays.
void leave_out_floors(DrawableList& seen, const Scene& scene) {
    std::map<uint32_t, Bounds> objects;
    for (const auto& drawable : seen) objects[drawable->object_id].include(bounds_of({drawable}));
    while (objects.size() > 1) {
        const auto [id, floor] =
            *std::ranges::max_element(objects, {}, [](const auto& entry) { return footprint_of(entry.second); });
        objects.erase(id);
        Bounds rest;
        for (const auto& [other, bounds] : objects) rest.include(bounds);
        if (id == 0 || scene.objects[id - 1].copies.size() > 1 || !is_floor_under(rest, floor)) return;
        std::erase_if(seen, [floor_id = id](const auto& drawable) { return drawable->object_id == floor_id; });
        if (!has_falling_things(scene)) continue;
        const double drop = rest.max.y - floor.max.y;
        const glm::dvec3 low(floor.min.x, floor.max.y, floor.min.z);
        seen.push_back(
            stand_in_for({glm::clamp(rest.min - drop, low, floor.max), glm::clamp(rest.max + drop, low, floor.max)}));
    }
}

void keep_named(DrawableList& seen, std::span<const std::string> names) {
    NameList known(kMostObjectsListed);
    for (const auto& drawable : seen) known.add(drawable->name);
    for (const std::string& name : names) {
        if (!known.has(name))
            fail("the camera's subject \"{}\" is no visible object or crowd; the scene has {}", name, known.text());
    }
    std::erase_if(seen, [&](const auto& drawable) { return std::ranges::count(names, drawable->name) == 0; });
}

}  // namespace

DrawableList sample_over_time(ActorSet& actor_set, const CrowdList& crowds, const Bounds& others) {
    const auto first = actor_set.drawables();
    DrawableList seen = *first;
    const double duration = actor_set.duration();
    size_t work = 0;
    for (int step = 1; step < kSampledTimes && duration > 0 && work < kMaxSamplingWork; ++step) {
        // Strides that share no factor with the count cover the clip evenly even if the work runs out early.
        constexpr int kStride = 7;
        actor_set.update(duration * (step * kStride % kSampledTimes) / (kSampledTimes - 1) * (1 - 1e-6));
        for (size_t i = 0; i < first->size(); ++i) {
            const auto& drawable = (*actor_set.drawables())[i];
            if (drawable == (*first)[i]) continue;
            seen.push_back(drawable);
            work += drawable->mesh->positions.size() + drawable->transforms.size();
        }
    }
    actor_set.update(0);
    for (const auto& crowd : crowds) seen.push_back(stand_in_for(bounds_of(*crowd, 0), crowd->name));
    if (!others.empty()) seen.push_back(stand_in_for(others));
    return seen;
}

Subject choose_subject(DrawableList seen, std::span<const std::string> names, const Scene& scene) {
    if (names.empty()) {
        leave_out_floors(seen, scene);
    } else {
        keep_named(seen, names);
    }
    const Bounds bounds = bounds_of(seen);
    return {std::move(seen), bounds};
}

}  // namespace dewdrop
