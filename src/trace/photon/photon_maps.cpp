#include "trace/photon/photon_maps.hpp"

#include <tbb/parallel_for.h>

namespace dewdrop::trace {
namespace {

constexpr size_t kPhotonsPerEstimate = 48;

/// Epanechnikov's kernel, per square metre.
float kernel_weight(const Neighbor& neighbor, float radius_squared) {
    return max(1 - neighbor.distance_squared / radius_squared, 0.0f) * 2 / (kPi * radius_squared);
}

}  // namespace

vec3 CausticMap::radiance(const OrientedPoint& place, Bsdf bsdf, float radius, uint32_t most_bounces) const {
    std::array<Neighbor, kPhotonsPerEstimate> room;
    const std::span<const Neighbor> neighbors = places_.nearest(place, square(radius), room);
    const float radius_squared =
        shrink_ * (neighbors.size() == room.size() ? room[0].distance_squared : square(radius));
    if (!(radius_squared > 0)) return vec3(0);

    // So few directions would make a tight highlight sparkle.
    constexpr float kTightestAlpha = 0.2f;
    if (bsdf.opaque.alpha > 0) bsdf.opaque.alpha = max(bsdf.opaque.alpha, kTightestAlpha * shrink_);
    if (shows_finish(bsdf)) {
        for (GlossyLobe* lobe : {&bsdf.finish.lobes.coat, &bsdf.finish.lobes.brushed}) {
            if (lobe->alpha.y > 0) lobe->alpha = max(lobe->alpha, kTightestAlpha * shrink_);
        }
    }
    vec3 sum(0);
    for (const Neighbor& neighbor : neighbors) {
        const Photon& photon = photons_[neighbor.index];
        if (photon.bounces > most_bounces || neighbor.distance_squared >= radius_squared) continue;
        // The photons' density has the cosine in it already.
        const float cosine = max(dot(photon.toward_source, place.normal), 1e-2f);
        sum += evaluate_bsdf(bsdf, photon.toward_source).value * photon.power *
               (kernel_weight(neighbor, radius_squared) / cosine);
    }
    return sum;
}

GlobalMap::Record GlobalMap::estimate(const Photons& photons, const PointMap& map, const OrientedPoint& place,
                                      float shrink) {
    std::array<Neighbor, kPhotonsPerEstimate> room;
    if (map.nearest(place, kFarthest, room).size() < room.size()) return {};
    const float radius_squared = room[0].distance_squared;
    Record record{.radius_squared = radius_squared};
    vec3 mean_offset(0);
    for (const Neighbor& neighbor : room) {
        mean_offset += (photons.places[neighbor.index].position - place.position) / float{kPhotonsPerEstimate};
        record.irradiance += photons.photons[neighbor.index].power * kernel_weight(neighbor, shrink * radius_squared);
    }
    // Photons that lie to one side mean an edge, a corner or a shadow's border, where an estimate is dim or leaks.
    constexpr float kMostLopsided = 0.2f;
    return dot(mean_offset, mean_offset) < square(kMostLopsided) * radius_squared ? record : Record{};
}

GlobalMap::GlobalMap(const Photons& photons, std::span<const OrientedPoint> sites, float shrink)
    : places_(sites), records_(sites.size()), photon_count_(photons.places.size()) {
    const PointMap map(photons.places);
    tbb::parallel_for(size_t{0}, sites.size(),
                      [&](size_t i) { records_[i] = estimate(photons, map, sites[i], shrink); });
}

std::optional<vec3> GlobalMap::irradiance(const OrientedPoint& place, float footprint) const {
    constexpr float kEstimatesPerFootprint = 8;
    const float widest_squared = footprint / (kPi * kEstimatesPerFootprint);
    std::array<Neighbor, 1> room;
    if (places_.nearest(place, widest_squared, room).empty()) return std::nullopt;
    const Record& record = records_[room[0].index];
    if (room[0].distance_squared >= record.radius_squared || record.radius_squared > widest_squared)
        return std::nullopt;
    return record.irradiance;
}

}  // namespace dewdrop::trace
