#pragma once

#include "physics/collision/contact.hpp"
#include "physics/simd/kernels.hpp"

// Between the manifolds that are kept and the lanes that they are solved in.
namespace dewdrop::physics {

struct ContactLane {
    ContactBatch& batch;
    uint32_t lane;
};

struct ManifoldInPlay {
    const Body& a;
    const Body& b;
    const Pair& pair;
    Manifold& manifold;
};

/// What a manifold needs after the substeps.
struct Aftermath {
    bool bounces = false;
    bool overlaps = false;
};

/// Seconds in which a contact comes most of the way to the give of its spring.
float contact_recovery_time(const StepPlan& plan);
/// The argument of Kernels::prepare_contacts.
float contact_softness_scale(const StepPlan& plan);

/// The lane must hold zeros.
void load_lane(ContactLane place, const ManifoldInPlay& contact, const StepPlan& plan);
/// Keeps the lane's forces for the next step.
Aftermath store_lane(ContactLane place, const ManifoldInPlay& contact, const StepPlan& plan);

// These set a lane up for one of the passes that follow the substeps, while the bodies are still as the step began.
/// Points that were hit must part at their share of the speed of impact.
void aim_lane_at_bounce(ContactLane place, const ManifoldInPlay& contact, const StepPlan& plan);
/// Points must part by some of their overlap, without friction.
void aim_lane_at_parting(ContactLane place, const ManifoldInPlay& contact, const StepPlan& plan);

}  // namespace dewdrop::physics
