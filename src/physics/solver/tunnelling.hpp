#pragma once

#include "physics/collision/broad_phase.hpp"
#include "physics/collision/contact.hpp"

namespace dewdrop::physics {

/// Contacts are looked for along the path that a body was expected to take, and give under load. This is the last
/// guard, for one that was knocked or pressed onto another: it bends or shortens a motion so that the centre of none of
/// its parts passes into a fixed body. While no centre does, contacts push each part out on the right side.
Drift stop_before_tunnelling(const Body& body, Drift motion, const Bodies& bodies, const BroadPhase& broad_phase);

}  // namespace dewdrop::physics
