#pragma once

#include "physics/body.hpp"

namespace dewdrop::physics {

constexpr float kStillTimeToSleep = 0.5f;  ///< Seconds.

/// Notes where a body starts from, and applies the step's damping.
void begin_step(Body& body, const StepPlan& plan);
void move(Body& body, const vec3& displacement, const Spin& spin, const vec3& velocity);
/// A polyhedron that rocks between nearly level faces loses almost nothing in each impact, where a real one would flex.
/// This damps a slight turning to and fro, and nothing else. It is for bodies that have contacts.
void calm_rocking(Body& body, const StepPlan& plan);
/// Clears a body's forces and counts how long it has been still.
void end_step(Body& body, const StepPlan& plan);

/// Takes a whole step for a body that no contact or joint holds.
void fly(Body& body, const StepPlan& plan);

/// Twice the energy of turning, for each kilogram.
float spin_energy(const Body& body, const Spin& spin);

}  // namespace dewdrop::physics
