#pragma once

#include "physics/cloth/cloth.hpp"

namespace dewdrop::physics {

/// Threads that are worth having for these cloths.
uint32_t threads_worth_using(const Cloths& cloths);

/// Takes all cloths through a step. Those that may touch go substep by substep together. A small set of them is one
/// thread's work and a large one is shared by all, with the same result.
void step_cloths(Cloths& cloths, const ClothContext& context, Team& team);

}  // namespace dewdrop::physics
