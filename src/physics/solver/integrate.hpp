#pragma once

#include "physics/collision/broad_phase.hpp"

namespace dewdrop::physics {

/// Applies a step's damping to a body's velocities.
void damp(Body& body, const StepPlan& plan);

/// Ends a body's step: moves it, clears its forces and counts how long it has been still.
void finish_step(Body& body, const vec3& displacement, const Spin& spin, const vec3& velocity, const StepPlan& plan);

/// Takes a whole step for a body that no contact or joint holds.
void fly(Body& body, const StepPlan& plan);

/// Contacts are looked for along the path that a body was expected to take. If it was knocked onto another path, this
/// cuts its displacement short of any fixed body that its core would pass through.
vec3 stop_before_tunnelling(const Body& body, const vec3& displacement, const Bodies& bodies,
                            const BroadPhase& broad_phase);

}  // namespace dewdrop::physics
