#pragma once

#include "shots.hpp"

namespace dewdrop::bench {

/// Prints how much a shot's reprojected picture changes from frame to frame along a slow move of the camera, with one
/// sample and with the default number, beyond how much a converged one does. Returns whether that is within 1%.
bool measure_flicker(const Shot& shot);

}  // namespace dewdrop::bench
