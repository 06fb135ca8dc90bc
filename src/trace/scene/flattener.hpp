#pragma once

#include <memory>
#include <vector>

#include <dewdrop/error.hpp>
#include <dewdrop/snapshot.hpp>

#include "scene/crowd/expansion.hpp"

namespace dewdrop::trace {

/// All of a snapshot's geometry as drawables that have passed check_drawables(): its own, the crowds', the terrain's.
struct FlatScene {
    DrawableList drawables;
    /// For each, whether it is in one of a crowd's shared poses, which come back from frame to frame.
    std::vector<bool> has_shared_pose;
    Bounds bounds;
};

/// Flattens one snapshot after another, so that what has not changed keeps its pointers. It keeps no snapshot alive.
class Flattener {
public:
    /// The snapshot has passed check_snapshot().
    FlatScene flatten(const Snapshot& snapshot, const WarningHandler& on_warning);

private:
    struct KnownCrowd {
        std::weak_ptr<const Crowd> crowd;
        CrowdExpansion expansion;
    };

    void add_crowds(const Snapshot& snapshot, FlatScene& flat);
    void add_terrain(const Snapshot& snapshot, const WarningHandler& on_warning, FlatScene& flat);

    std::vector<KnownCrowd> crowds_;
    std::weak_ptr<const Terrain> terrain_;
    DrawableList ground_;
    Bounds ground_bounds_;
};

}  // namespace dewdrop::trace
