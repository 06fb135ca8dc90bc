#pragma once

#include "gpu/commands.hpp"
#include "render/geometry/geometry.h"

namespace dewdrop::render {

/// Takes the smaller build of a shader if the features in the first constant allow it.
inline gpu::Kernel kernel_for(const gpu::Constants& constants, gpu::Spirv general, gpu::Spirv rigid_only) {
    return {(constants[0] & (kFeaturePoses | kFeatureTerrain)) != 0 ? general : rigid_only, constants};
}

}  // namespace dewdrop::render
