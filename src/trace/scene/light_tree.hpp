#pragma once

#include <span>
#include <vector>

#include "trace/transport/scene_view.h"

namespace dewdrop::trace {

struct LightTree {
    std::vector<LightNode> nodes;
    std::vector<uint32_t> leaf_nodes;  ///< Where each leaf went, or kNone if it gives no light.
};

LightTree build_light_tree(std::span<const LightNode> leaves);

}  // namespace dewdrop::trace
