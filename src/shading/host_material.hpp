// A material's textures on the CPU. sample_map.glsl is the GPU's counterpart.
#pragma once

#include <dewdrop/material.hpp>

#include "shading/material.h"

namespace dewdrop::shading {

struct MaterialHandle {
    const GpuMaterial* at;
    const Material* source;  ///< Which holds the images.
};

/// Filters the image bilinearly, with no mipmaps: a pixel's many samples do the rest.
vec4 sample_map(MaterialHandle material, uint32_t index, const SurfacePoint& point);

}  // namespace dewdrop::shading
