#pragma once

#include "render/lens.hpp"

namespace dewdrop::render {

/// What shader materials read of the time, in seconds, and of the camera.
Moment moment_of(double time, const Lens& lens);

}  // namespace dewdrop::render
