#pragma once

#include "physics/collision/patch.hpp"
#include "physics/shapes/shape_data.hpp"

namespace dewdrop::physics {

constexpr uint32_t kMaxPatches = 16;
using Patches = FixedList<Patch, kMaxPatches>;

/// How b will move relative to a in the coming step.
struct Approach {
    vec3 motion{0};           ///< Metres.
    float margin = 0;         ///< Points that come this near count. It covers turning and changes of speed.
    float tolerance = 0;      ///< Metres that are negligible for shapes of this size.
    bool from_above = false;  ///< If a is a plane: whether b belongs on its front, even where it is behind it.
};

/// Finds where two shapes touch, or will along b's path. Patches with nearly one normal are merged, and past
/// kMaxPatches the shallowest are dropped. Only `a` may be a surface.
void collide(const ShapeData& a, const Isometry& a_place, const ShapeData& b, const Isometry& b_place,
             const Approach& approach, Patches& patches);

}  // namespace dewdrop::physics
