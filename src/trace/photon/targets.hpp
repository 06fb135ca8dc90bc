// Where photons are worth sending.
#pragma once

#include <vector>

#include "trace/cpu/rays.hpp"

namespace dewdrop::trace {

struct Sphere {
    vec3 center{0};
    float radius = 0;
};

/// Mirrors and glass up to this rough make caustics, and are seen by following rays rather than from the maps.
constexpr float kRoughestCaster = 0.3f;

struct PhotonTargets {
    Sphere scene;
    std::vector<Sphere> casters;  ///< A few that hold everything that can make a caustic.
    std::vector<Sphere> seen;     ///< Around most of what the camera sees, where that is a small part of the scene.
};

PhotonTargets find_targets(const TraceScene& scene, CpuRays rays, const PathSettings& settings);

}  // namespace dewdrop::trace
