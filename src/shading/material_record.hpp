#pragma once

#include <dewdrop/material.hpp>

#include "shading/material.h"

namespace dewdrop::shading {

/// All but the maps' `texture`, which depends on where they are kept.
GpuMaterial pack_material(const Material& material);

}  // namespace dewdrop::shading
