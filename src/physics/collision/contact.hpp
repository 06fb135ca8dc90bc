#pragma once

#include <vector>

#include "physics/body.hpp"
#include "physics/collision/patch.hpp"

namespace dewdrop::physics {

/// A patch as it is kept from step to step, with the forces that held it.
struct Manifold {
    struct Point {
        vec3 position;  ///< In b's frame.
        float gap;      ///< When the manifold was found.
        float force;    ///< Newtons.
    };

    vec3 normal;      ///< In a's frame.
    float lead_time;  ///< Seconds of b's motion that make the lead of its Patch.
    FixedList<Point, kManifoldPoints> points;
    vec3 friction;  ///< On b, along the world's axes.
    float twist;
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

    LivePoint live(const Manifold::Point& point, const vec3& world_normal, const Body& b) const {
        const vec3 arm = b.axes * point.position;
        return {arm, point.gap + dot(shift + cross(turn, arm), world_normal)};
    }
};

/// What is known about two bodies whose boxes overlap. Body b is dynamic; if a is too, it is the larger.
struct Pair {
    std::vector<Manifold> manifolds;

    // Where b was, in a's frame, when the manifolds were found. They are kept while it stays close to that.
    dvec3 found_offset{0};
    quat found_rotation{1, 0, 0, 0};
    bool reusable = false;
    bool from_above = false;  ///< As in Approach.

    /// Since the manifolds were found.
    Drift drift_now(const Body& a, const Body& b) const;

    /// Brings the manifolds up to date, carrying their forces over. Returns drift_now().
    Drift update(const Body& a, const Body& b, const StepPlan& plan);
    /// How much deeper than now the bodies would be after two motions, if that is over `allowed` metres; else 0. It
    /// looks at the shapes, not at the manifolds.
    float dip_after(const Body& a, const Drift& a_motion, const Body& b, const Drift& b_motion, float allowed) const;
    /// Forgets all, but keeps its memory.
    void clear();
};

/// Lengths that are negligible between two bodies, in metres.
inline float contact_tolerance(const Body& a, const Body& b) {
    constexpr float kLargest = 2e-3f;
    return std::min(kLargest, kGrazingShare * std::min(a.thickness, b.thickness));
}

}  // namespace dewdrop::physics
