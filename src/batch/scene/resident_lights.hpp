#pragma once

#include <deque>

#include "batch/batch.h"
#include "batch/scene/layout.hpp"
#include "render/environment/environment_light.hpp"

namespace dewdrop::batch {

/// What all worlds share of the lights, and the environments that they choose from.
class ResidentLights {
public:
    ResidentLights(gpu::Device& device, const Layout& layout, const BatchOptions& options);

    BatchScene added_to(BatchScene scene) const;

private:
    std::deque<render::EnvironmentLight> skies_;
    gpu::Buffer lights_;
    gpu::Buffer environments_;
};

}  // namespace dewdrop::batch
