#pragma once

#include <vector>

#include "trace/photon/point_map.hpp"
#include "trace/photon/projection_map.hpp"

namespace dewdrop::trace {

struct Photon {
    vec3 power;
    vec3 toward_source;
    uint32_t bounces;  ///< Before it landed.
};

struct Photons {
    std::vector<OrientedPoint> places;
    std::vector<Photon> photons;
};

enum class PhotonKind : uint8_t {
    caustic,  ///< Has come by way of casters only, and at least one.
    global,   ///< Any that lands on a diffuse surface.
    site,     ///< The same, from another sequence.
};

struct Volley {
    PhotonKind kind;
    uint32_t wanted;        ///< Shooting goes on until this many have landed, or until that seems hopeless.
    uint32_t most_bounces;  ///< Before landing.
    uint32_t seed;
    uint32_t pass;
};

/// The result does not depend on the number of threads.
Photons shoot_photons(const CpuRays& rays, const ProjectionMap& projection, const Volley& volley);

/// Whether all of a surface's scattering counts as specular. A smooth coat over a diffuse base is specular only for
/// the rays that it reflects.
inline bool is_caster(const Bsdf& bsdf) {
    return diffuse_chance(bsdf) < 0.02f && bsdf.opaque.alpha <= square(kRoughestCaster) && !finish_spreads(bsdf);
}

}  // namespace dewdrop::trace
