#pragma once

#include "accel/gpu/building.h"
#include "gpu/device.hpp"

namespace dewdrop::accel {

/// Fits a tree's shape to a mesh in each of its poses, and returns the trees end to end. `parameters` needs neither
/// those nor any scratch memory. A barrier must follow.
gpu::Buffer refit(gpu::Device& device, gpu::Commands& commands, RefitParameters parameters);

}  // namespace dewdrop::accel
