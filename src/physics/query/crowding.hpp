#pragma once

#include "physics/query/body_finder.hpp"

namespace dewdrop::physics {

/// Throws if the bodies that were just placed overlap in such numbers that a step would take seconds and gigabytes.
void check_crowding(const Bodies& bodies, const BodyFinder& finder);

}  // namespace dewdrop::physics
