#pragma once

#include <dewdrop/physics/world.hpp>

#include "physics/cloth/cloth.hpp"
#include "physics/solver/solver.hpp"

namespace dewdrop::physics {

/// All that decides a world's future. Saving it is copying it.
struct WorldState {
    WorldSettings settings;
    Bodies bodies;
    Joints joints;
    Cloths cloths;
    BroadPhase broad_phase;
    Pairs pairs;
    uint64_t steps = 0;
    double steps_owed = 0;  ///< Left over by advance().

    StepPlan plan() const;

    // These throw for a handle that is null or stale.
    Body& at(BodyId id);
    Joint& at(JointId id);
    Cloth& at(ClothId id);
};

struct World::Implementation {
    explicit Implementation(const WorldSettings& settings);

    void step();
    /// A copy that holds the bodies where they are now. Updating the original would let a ray change the next step.
    const BroadPhase& broad_phase_for_rays();

    WorldState state;
    std::vector<ContactEvent> events;
    Kernels kernels;
    Team team;
    Solver solver;
    BroadPhase ray_boxes;
    bool ray_boxes_stale = true;
};

}  // namespace dewdrop::physics
