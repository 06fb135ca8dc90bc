#pragma once

#include <memory>
#include <span>
#include <vector>

#include "trace/transport/scene_view.h"

namespace dewdrop::trace {

struct OpticsTable {
    std::vector<Optics> optics;
    std::vector<float> glass_albedo;
    uint32_t any_flags = 0;     ///< The flags that some material has,
    uint32_t all_flags = ~0U;   ///< and those that every one has.
    float smoothest_metal = 1;  ///< The least roughness that one may have.
};

OpticsTable make_optics(std::span<const std::shared_ptr<const Material>> materials);

}  // namespace dewdrop::trace
