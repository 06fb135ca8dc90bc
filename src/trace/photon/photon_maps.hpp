// The two maps. In both, `shrink` scales the area of every estimate, from 1 down.
#pragma once

#include <optional>

#include "trace/photon/shooting.hpp"

namespace dewdrop::trace {

class CausticMap {
public:
    CausticMap() = default;
    CausticMap(Photons photons, float shrink)
        : places_(photons.places), photons_(std::move(photons.photons)), shrink_(shrink) {}

    size_t size() const { return photons_.size(); }

    /// What a surface scatters of the nearest photons within `radius` that have bounced at most `most_bounces` times.
    vec3 radiance(const OrientedPoint& place, Bsdf bsdf, float radius, uint32_t most_bounces) const;

private:
    PointMap places_;
    std::vector<Photon> photons_;
    float shrink_ = 1;
};

/// Irradiance worked out ahead at some sites (Christensen 1999), so a gather ray needs only one of them.
class GlobalMap {
public:
    GlobalMap() = default;
    /// `sites` must not be among the photons: those are spread more evenly than at random, so each has few close by.
    GlobalMap(const Photons& photons, std::span<const OrientedPoint> sites, float shrink);

    size_t photon_count() const { return photon_count_; }

    /// Gives nothing where the photons cannot be trusted, or where their blur would show in a ray whose neighbours
    /// spread over only `footprint` square metres.
    std::optional<vec3> irradiance(const OrientedPoint& place, float footprint) const;

private:
    struct Record {
        vec3 irradiance{0};
        float radius_squared = 0;  ///< 0 if it cannot be trusted.
    };

    static Record estimate(const Photons& photons, const PointMap& map, const OrientedPoint& place, float shrink);

    PointMap places_;
    std::vector<Record> records_;
    size_t photon_count_ = 0;
};

}  // namespace dewdrop::trace
