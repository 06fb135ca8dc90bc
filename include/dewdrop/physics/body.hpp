#pragma once

#include <cstdint>
#include <optional>

#include <dewdrop/physics/shape.hpp>

namespace dewdrop::physics {

/// Refers to something in a World until that is removed; using it afterwards throws. It starts as null.
template <typename Kind>
struct Handle {
    uint32_t index = 0;
    uint32_t generation = 0;

    explicit operator bool() const { return generation != 0; }
    auto operator<=>(const Handle&) const = default;
};

enum class Motion : uint8_t {
    fixed,      ///< Static: it stays where it is put.
    kinematic,  ///< Moves at the velocity it is given, and nothing can stop it.
    dynamic,    ///< Moved by gravity, forces, contacts and joints.
};

/// The world's axes along which a dynamic body cannot move, and about which it cannot turn.
struct AxisLocks {
    glm::bvec3 position{false};
    glm::bvec3 rotation{false};
};

struct BodySettings {
    Shape shape;
    Motion motion = Motion::dynamic;
    Placement placement;            ///< Of the shape's origin.
    glm::vec3 velocity{0};          ///< Of the centre of mass, in m/s.
    glm::vec3 angular_velocity{0};  ///< Radians per second about the world's axes.

    std::optional<float> mass;  ///< Kilograms, above 0. If absent, `density` times the shape's volume.
    float density = 1000;       ///< kg/m^3.
    float friction = 0.5f;      ///< Coulomb's coefficient. A pair has the geometric mean of its two.
    float restitution = 0;      ///< 0 to 1: the share of speed kept in a bounce. A pair has the larger of its two.
    float linear_damping = 0;   ///< The share of velocity lost per second.
    float angular_damping = 0;

    uint32_t layers = 1;  ///< Two bodies collide if each has a bit of `layers` in the other's `collides_with`.
    uint32_t collides_with = ~uint32_t{0};

    std::optional<glm::vec3> center_of_mass;  ///< Metres from the shape's origin. If absent, that of the shape.
    /// kg m^2, about the centre of mass and along the shape's axes. If absent, Shape::inertia() for the body's mass.
    std::optional<glm::mat3> inertia;
    AxisLocks locked;
    /// A trigger stops nothing and is hidden from queries. It is `first` in a ContactEvent when a dynamic or kinematic
    /// body enters or leaves it. It cannot be dynamic.
    bool trigger = false;
};

using BodyId = Handle<BodySettings>;

struct BodyState {
    Placement placement;            ///< Of the shape's origin.
    glm::vec3 velocity{0};          ///< Of the centre of mass, in m/s.
    glm::vec3 angular_velocity{0};  ///< Radians per second about the world's axes.
    float mass = 0;                 ///< Kilograms; 0 unless dynamic.
    bool asleep = false;
};

}  // namespace dewdrop::physics
