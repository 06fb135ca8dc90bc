#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <dewdrop/physics.hpp>

#include "sim/actor_set.hpp"
#include "sim/dynamics/cloth_skin.hpp"

namespace dewdrop {

/// A scene's objects, joints and cloths in a physics::World, and what ties each to the actor set.
struct PhysicsBinding {
    /// An object that the world moves. Each list has an entry for each copy.
    struct Dynamic {
        size_t object;
        std::vector<physics::BodyId> bodies;
        std::vector<glm::dmat3> stretches;
    };

    /// An object of no mass that keeps its velocity.
    struct Glider {
        size_t object;
        glm::dvec3 velocity;
        glm::dvec3 angular_velocity;
        std::vector<glm::dmat4x3> start;
        std::shared_ptr<const Terrain> ground;  ///< Null unless it follows that.
    };

    /// A kinematic body that goes where the actor set takes an object, or a node of its model.
    struct Follower {
        physics::BodyId body;
        size_t object;
        size_t copy;
        std::optional<size_t> node;
    };

    struct Cloth {
        physics::ClothId id;
        ClothSkin skin;
    };

    /// One copy of an object.
    struct Copy {
        size_t object;
        size_t copy;
    };

    /// For each object, what its name leads to.
    struct Entry {
        size_t copies;
        std::vector<physics::BodyId> bodies;  ///< One for each copy, if its collider has a part that follows no node.
    };

    // These throw if nothing has the name.
    Copy find(const std::string& name) const;
    physics::BodyId body_named(const std::string& name) const;
    physics::JointId joint_named(const std::string& name) const;

    physics::World world;
    std::vector<Entry> objects;
    std::map<std::string, size_t> object_names;  ///< The first of each.
    std::map<std::string, physics::JointId> joint_names;
    std::vector<Dynamic> dynamics;
    std::vector<Glider> gliders;
    std::vector<Follower> followers;
    std::vector<Cloth> cloths;
    Bounds cloth_reach;  ///< Around the cloths as they start, and as they would hang from their pins.
};

/// The actor set is at time 0. Cloths take the ids from `first_cloth_id`.
PhysicsBinding bind_physics(const Scene& scene, const ActorSet& actor_set, uint32_t first_cloth_id);

/// "crate", or "crate.3" for one of several copies.
std::string name_of_copy(const Actor& actor, size_t copy);

}  // namespace dewdrop
