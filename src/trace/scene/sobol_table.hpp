#pragma once

#include <vector>

#include "accel/portable.h"

namespace dewdrop::trace {

/// The table that `sample_set` reads.
std::vector<uvec4> make_sobol_table();

}  // namespace dewdrop::trace
