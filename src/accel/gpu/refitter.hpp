#pragma once

#include "accel/gpu/building.h"
#include "gpu/device.hpp"

namespace dewdrop::accel {

/// Fits a tree's shape to each mesh in each of its poses, and returns each mesh's trees end to end. `meshes` need
/// neither those nor any scratch memory. A barrier must follow.
std::vector<gpu::Buffer> refit(gpu::Device& device, gpu::Commands& commands, std::vector<RefitParameters> meshes);

}  // namespace dewdrop::accel
