#pragma once

#include "scene/particles/births.hpp"
#include "shading/particles/emitter.h"

namespace dewdrop::shading {

/// All but its path, its texture and its place among the particles. `index` is that of its effect in the snapshot.
GpuEmitter pack_emitter(const Emitter& emitter, const Births& births, double time, size_t index);

std::vector<GpuWaypoint> pack_path(const std::vector<Waypoint>& path, double time, const glm::dvec3& origin);

}  // namespace dewdrop::shading
