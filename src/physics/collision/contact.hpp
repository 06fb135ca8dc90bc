#pragma once

#include <vector>

#include "physics/body.hpp"
#include "physics/collision/patch.hpp"

namespace dewdrop::physics {

/// A patch as it is kept from step to step, with the impulses that held it.
struct Manifold {
    struct Point {
        vec3 position;  ///< In b's frame.
        float gap;      ///< When the manifold was found.
        float impulse;  ///< In one substep.
    };

    vec3 normal;  ///< In a's frame.
    vec3 lead;    ///< As in Patch.
    FixedList<Point, kManifoldPoints> points;
    vec3 friction_impulse;  ///< On b, along the world's axes.
    float twist_impulse;
};

/// A point of a manifold as it is now.
struct LivePoint {
    vec3 arm;  ///< From b's centre of mass, along the world's axes.
    float gap;
};

/// A small motion of b relative to a, along the world's axes.
struct Drift {
    vec3 shift{0};
    vec3 turn{0};
};

/// What is known about two bodies whose boxes overlap. Body b is dynamic; if a is too, it is the larger.
struct Pair {
    std::vector<Manifold> manifolds;

    // Where b was, in a's frame, when the manifolds were found. They are kept while it stays close to that.
    dvec3 found_offset{0};
    quat found_rotation{1, 0, 0, 0};
    bool reusable = false;
    Drift drift;  ///< Since then, up to the start of this step.

    Drift drift_now(const Body& a, const Body& b) const;

    LivePoint live(const Manifold::Point& point, const vec3& world_normal, const Body& b) const {
        const vec3 arm = b.axes * point.position;
        return {arm, point.gap + dot(drift.shift + cross(drift.turn, arm), world_normal)};
    }

    /// Brings the manifolds up to date, carrying their impulses over.
    void update(const Body& a, const Body& b, const StepPlan& plan);
};

/// Lengths that are negligible between two bodies, in metres.
inline float contact_tolerance(const Body& a, const Body& b) {
    constexpr float kLargest = 2e-3f;
    return std::min(kLargest, kGrazingShare * std::min(a.thickness, b.thickness));
}

}  // namespace dewdrop::physics
