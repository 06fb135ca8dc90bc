#pragma once

#include "batch/batch.h"
#include "batch/scene/layout.hpp"

namespace dewdrop::batch {

/// The glowing triangles that paths take light from.
struct Emitters {
    std::vector<GlowingTriangle> triangles;
    float density = 0;  ///< See BatchScene::emitter_density.
};

bool glows(const Material& material);
Emitters emitters_of(const Layout& layout);

}  // namespace dewdrop::batch
