#pragma once

#include "physics/solver/islands.hpp"

namespace dewdrop::physics {

constexpr uint32_t kLinksWorthHalving = 320;

/// Orders a group's bodies as two halves with few contacts between them, and returns the size of the first.
uint32_t bisect(const Group& group, const Bodies& bodies, const Pairs& pairs, std::vector<uint32_t>& order);

}  // namespace dewdrop::physics
