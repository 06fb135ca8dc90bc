#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <dewdrop/bounds.hpp>
#include <dewdrop/model.hpp>
#include <dewdrop/physics/world.hpp>

// What a Scene says about bodies, joints and cloth. They refer to objects by name; copy N of "crate" is "crate.N".

namespace dewdrop {

/// What stands for an object in collisions.
enum class Collider : uint8_t {
    /// A shape is itself. A dynamic model is its hull. Any other model is its triangles, which follow their nodes, and
    /// where it is skinned, a capsule around each joint's share of the skin.
    automatic,
    box,    ///< Around the object, along its own axes.
    hull,   ///< The convex hull.
    hulls,  ///< One for each mesh of the model.
};

/// Each quantity is as in physics::BodySettings.
struct RigidBody {
    /// Kilograms. With 0 the object goes only where its velocity, its clip or what it is attached to takes it. Unset is
    /// `density` times the collider's volume, or 0 for a plane or an attached object.
    std::optional<float> mass;
    float density = 1000;
    float friction = 0.5f;
    float restitution = 0;
    glm::vec3 velocity{0};
    glm::vec3 angular_velocity{0};  ///< Radians per second.
    float linear_damping = 0;
    float angular_damping = 0;
    Collider collider = Collider::automatic;
};

/// As physics::JointSettings.
struct SceneJoint {
    physics::JointType type = physics::JointType::ball;
    std::string object;
    std::string other;                       ///< Empty is the world.
    std::optional<glm::dvec3> anchor;        ///< Unset is the position of `object`.
    std::optional<glm::dvec3> other_anchor;  ///< Unset is the position of `other`.
    glm::vec3 axis{0, 1, 0};
    std::optional<physics::JointLimits> limits;
    bool collide = false;
};

/// Holds vertices of a cloth where they start, relative to the world, an object or a joint of its model.
struct ScenePin {
    std::vector<uint32_t> vertices;  ///< Numbered as in physics::ClothMesh::grid, or through a model's meshes in order.
    Bounds within;                   ///< Also every vertex that starts in this box of the world.
    std::string object;              ///< Empty is the world.
    std::string joint;
};

struct SceneCloth {
    std::string name;
    /// If null, a grid as physics::ClothMesh::grid makes it, with UVs from 0 to 1.
    std::shared_ptr<const Model> model;
    glm::vec2 size{1};                         ///< Of the grid, in metres.
    glm::uvec2 resolution{32};                 ///< Vertices along each side of the grid, at least 2.
    std::shared_ptr<const Material> material;  ///< Replaces those of the model. Cloth is always drawn two-sided.
    Transform transform;
    physics::Fabric fabric;
    std::vector<ScenePin> pins;
};

}  // namespace dewdrop
