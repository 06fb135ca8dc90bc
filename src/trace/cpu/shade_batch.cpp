#include "trace/cpu/shade_batch.hpp"

#include "accel/in_place.hpp"
#include "trace/cpu/wide/advance.hpp"

namespace dewdrop::trace {
namespace {

enum Route : uint8_t { missed, general, finished, opaque, untextured, route_count };

Route route_of(const SceneView& scene, const PathSettings& settings, const Intersection& hit, const Path& path) {
    if (sees_background(scene, settings, path, hit)) return missed;
    if (has_camera_effects(settings, path)) return general;
    const Placement placement = placement_of(scene, hit);
    const uint32_t flags = scene.optics.at[placement.material].flags;
    if ((flags & (kThinWall | kVolume | kTranslucent)) != 0 || path.medium != kNone || path.bounces >= settings.bounces)
        return general;
    if ((flags & kFinished) != 0) return finished;
    return hit.instance == kNone && (placement.flags & kHasExtras) == 0 && (flags & kEmissive) == 0 ? untextured
                                                                                                    : opaque;
}

}  // namespace

[[gnu::flatten]] void shade_batch(const SceneView& scene, const PathSettings& settings, PathBatch& batch) {
    std::array<std::array<uint32_t, PathBatch::kCapacity>, route_count> lists;
    std::array<uint32_t, route_count> counts{};
    const Route quickest = has_avx2() ? untextured : general;
    const bool has_hittable_lights = scene.lights.hittable_shapes + scene.lights.hittable_suns > 0;
    for (uint32_t i = 0; i < batch.size(); ++i) {
        const Route route = std::min(route_of(scene, settings, batch.hits[i], batch.path(i)), quickest);
        lists[route][counts[route]++] = i;
        if (route != general && has_hittable_lights) gather_sized_lights(scene, batch.hits[i], batch.path(i));
    }
    const auto taking = [&](Route route) { return std::span(lists[route]).first(counts[route]); };
    for (const uint32_t i : taking(missed)) leave_scene(scene, settings, batch.path(i));
    for (const uint32_t i : taking(general))
        SET_IN_PLACE(batch.shadows[i], advance_path(scene, settings, batch.hits[i], batch.path(i)));
    if (counts[finished] > 0) wide::advance_at_finished_surfaces(scene, batch, taking(finished));
    if (counts[opaque] > 0) wide::advance_at_opaque_surfaces(scene, batch, taking(opaque));
    if (counts[untextured] > 0) wide::advance_at_untextured_surfaces(scene, batch, taking(untextured));
}

}  // namespace dewdrop::trace
