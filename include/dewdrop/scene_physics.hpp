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
    box,       ///< Around the object, along its own axes.
    hull,      ///< The convex hull.
    hulls,     ///< One for each mesh of the model.
    cylinder,  ///< Around the object, along whichever of its axes makes it smallest.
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

    /// Stands in for the object's own model, in the same space. With the automatic collider, each of its nodes is one
    /// convex part, as V-HACD and CoACD write them.
    std::shared_ptr<const Model> collider_model;
    std::optional<glm::vec3> center_of_mass;  ///< In the object's space, so its scale applies.
    std::optional<glm::mat3> inertia;         ///< Along the object's axes. Its scale does not apply.
    physics::AxisLocks locked;
    bool trigger = false;  ///< Its mass is then 0 if unset.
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

    std::optional<float> cone;
    std::optional<physics::JointLimits> twist;
    std::optional<physics::JointMotor> motor;
    std::optional<physics::JointSpring> spring;
    std::optional<float> break_force;
    std::optional<float> break_torque;
    std::string name;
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
    std::string class_name;  ///< For the class pass.
};

}  // namespace dewdrop
