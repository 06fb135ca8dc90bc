#pragma once

#include "shots.hpp"

namespace dewdrop::bench {

// Measurements of many frames in a row. Each prints its result, and says whether it is right.

/// Times frames by the clock with their images read back at once, and while the next is drawn.
bool measure_read_back(const Shot& shot);

/// Draws 10,000 frames, and compares the memory in use after the first tenth with that at the end.
bool measure_endurance(const Shot& shot);

}  // namespace dewdrop::bench
