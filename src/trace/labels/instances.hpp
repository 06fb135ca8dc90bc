#pragma once

#include <vector>

#include "trace/labels/surface_finder.hpp"

namespace dewdrop::trace {

/// The surfaces that share an instance id.
struct LabelledInstance {
    std::vector<const LabelledSurface*> surfaces;
    const PlacedObject* object = nullptr;  ///< Null if the snapshot does not list it.
    uint32_t copy = 0;
    glm::dmat4 to_world{1};  ///< From its model's space.
};

struct InstanceList {
    InstanceList(const Snapshot& snapshot, std::span<const LabelledSurface> surfaces);

    std::vector<LabelledInstance> instances;  ///< In the order of their ids.
    std::vector<uint32_t> instance_of;        ///< For each surface, an index into those.
};

}  // namespace dewdrop::trace
