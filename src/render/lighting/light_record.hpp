// What goes into a GpuLight.
#pragma once

#include "render/lighting/lights.h"

namespace dewdrop::render {

/// A spot that is to fade with the cosine.
Light stand_in_for_panel(Light panel);

/// These are of the light itself, and the radius is of its stand-in.
uint32_t flags_of(const Light& light);
float radius_of(const Light& light);

}  // namespace dewdrop::render
