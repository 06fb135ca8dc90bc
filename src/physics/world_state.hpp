#pragma once

#include <dewdrop/physics/world.hpp>

#include "physics/character.hpp"
#include "physics/cloth/cloth.hpp"
#include "physics/solver/solver.hpp"

namespace dewdrop::physics {

/// All that decides a world's future. Saving it is copying it.
struct WorldState {
    WorldSettings settings;
    Bodies bodies;
    Joints joints;
    Cloths cloths;
    Characters characters;
    BroadPhase broad_phase;
    Pairs pairs;
    size_t newly_placed = 0;  ///< Bodies added or teleported since the last step.
    uint64_t steps = 0;
    double steps_owed = 0;  ///< Left over by advance().

    StepPlan plan() const;

    // These throw for a handle that is null or stale.
    Body& at(BodyId id);
    Joint& at(JointId id);
    Cloth& at(ClothId id);
    Character& at(CharacterId id);

    void remove_joint(uint32_t index);
    void remove_body(uint32_t index);
};

struct World::Implementation {
    explicit Implementation(const WorldSettings& settings);

    void step();
    void remove_broken_joints();
    /// And the list of broken joints.
    void clear_events();
    /// Up to date.
    const BodyFinder& body_finder();

    WorldState state;
    std::vector<ContactEvent> events;
    std::vector<JointId> broken_joints;
    Kernels kernels;
    Team team;
    Solver solver;
    BodyFinder finder;
    bool finder_is_stale = true;
};

}  // namespace dewdrop::physics
