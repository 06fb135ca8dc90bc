#include "trace/cpu/shade_batch.hpp"

#include "trace/cpu/wide/advance.hpp"
#include "trace/in_place.hpp"

namespace dewdrop::trace {
namespace {

enum Route : uint8_t { missed, general, opaque, plain, route_count };

Route route_of(const SceneView& scene, const PathSettings& settings, const Intersection& hit, const Path& path) {
    if (hit.triangle == kNone) return missed;
    const Placement placement = placement_of(scene, hit);
    const uint32_t flags = scene.optics.at[placement.material].flags;
    if ((flags & (kThinWall | kVolume | kTranslucent)) != 0 || path.medium != kNone || path.bounces >= settings.bounces)
        return general;
    return hit.instance == kNone && (placement.flags & kHasExtras) == 0 && (flags & kEmissive) == 0 ? plain : opaque;
}

}  // namespace

[[gnu::flatten]] void shade_batch(const SceneView& scene, const PathSettings& settings, PathBatch& batch) {
    std::array<std::array<uint32_t, PathBatch::kCapacity>, route_count> lists;
    std::array<uint32_t, route_count> counts{};
    const Route quickest = has_avx2() ? plain : general;
    for (uint32_t i = 0; i < batch.size(); ++i) {
        const Route route = std::min(route_of(scene, settings, batch.hits[i], batch.path(i)), quickest);
        lists[route][counts[route]++] = i;
    }
    const auto taking = [&](Route route) { return std::span(lists[route]).first(counts[route]); };
    for (const uint32_t i : taking(missed)) leave_scene(scene, settings, batch.path(i));
    for (const uint32_t i : taking(general))
        SET_IN_PLACE(batch.shadows[i], advance_path(scene, settings, batch.hits[i], batch.path(i)));
    if (counts[opaque] > 0) wide::advance_at_opaque_surfaces(scene, batch, taking(opaque));
    if (counts[plain] > 0) wide::advance_at_plain_surfaces(scene, batch, taking(plain));
}

}  // namespace dewdrop::trace
