#pragma once

#include <span>

#include "physics/collision/separation.hpp"
#include "physics/fixed_list.hpp"
#include "physics/shapes/polytope.hpp"

namespace dewdrop::physics {

constexpr uint32_t kManifoldPoints = 4;
constexpr uint32_t kPatchPoints = 2 * kManifoldPoints;
/// Shapes that overlap sideways by less than this share of their size only graze, as neighbours in a wall do.
constexpr float kGrazingShare = 0.004f;

struct PatchPoint {
    vec3 position;  ///< On b.
    float gap;      ///< Along the normal; negative for an overlap.
};

/// Where two shapes, a and b, touch or soon may, with one normal.
struct Patch {
    vec3 normal;     ///< From a toward b.
    vec3 lead;       ///< How far b was moved ahead along its path to find the patch. Its points are moved back.
    bool is_uneven;  ///< From a hull or cylinder, whose outline four points cannot stand for.
    FixedList<PatchPoint, kPatchPoints> points;

    float least_gap() const { return std::ranges::min_element(points, {}, &PatchPoint::gap)->gap; }
};

/// Replaces the patch's points with at most four, or eight if it is uneven, that keep the deepest and span most. Points
/// with a gap `softness` metres above the least count half.
void choose_points(Patch& patch, std::span<const PatchPoint> candidates, float softness);

struct ClipOptions {
    float max_gap;
    float softness;  ///< As for choose_points.
    float inset;     ///< Metres taken off the rim of a face, so that shapes that only graze get no points.
};

/// Clips the features of a and b that face each other along the separation's normal. There may be no points.
Patch clip_patch(const Convex& a, const Convex& b, const Separation& separation, const ClipOptions& options);

/// The same where a is all that lies behind a plane. The separation has its point.
Patch half_space_patch(const Convex& b, const Separation& separation, const ClipOptions& options);

}  // namespace dewdrop::physics
