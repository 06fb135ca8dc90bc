#pragma once

#include <dewdrop/physics/body.hpp>

#include "physics/shapes/shape_data.hpp"
#include "physics/slots.hpp"

namespace dewdrop::physics {

constexpr uint32_t kNoBody = ~uint32_t{0};

/// What one step is to do.
struct StepPlan {
    float duration;  ///< Seconds.
    uint32_t substeps;
    vec3 gravity;

    float substep() const { return duration / static_cast<float>(substeps); }
};

struct Body {
    dvec3 position{0};  ///< Of the centre of mass.
    quat rotation{1, 0, 0, 0};
    vec3 velocity{0};
    vec3 angular_velocity{0};
    mat3 axes{1};             ///< Follows `rotation`.
    mat3 inverse_inertia{0};  ///< About the world's axes; follows `rotation`.
    float inverse_mass = 0;
    const ShapeData* shape = nullptr;  ///< Null once removed.

    Motion motion = Motion::fixed;
    bool asleep = false;
    bool just_placed = false;  ///< Added or teleported since the last step.
    float friction = 0;
    float restitution = 0;
    uint32_t layers = 0;
    uint32_t collides_with = 0;
    uint32_t joint_count = 0;
    /// The shape's inner radius, or kHuge for a surface. It is here to spare each contact a visit to the shape.
    float thickness = kHuge;

    vec3 force{0};
    vec3 torque{0};
    float mass = 0;
    float linear_damping = 0;
    float angular_damping = 0;
    float still_time = 0;      ///< Seconds for which it has been slow enough to sleep.
    uint32_t next_asleep = 0;  ///< Bodies that fell asleep together form a ring, and wake together.

    dvec3 previous_position{0};
    quat previous_rotation{1, 0, 0, 0};
    Shape shape_owner;
    uint32_t generation = 0;

    /// Throws if the settings are not valid.
    static Body from(const BodySettings& settings);

    bool is_dynamic() const { return motion == Motion::dynamic; }
    bool is_awake() const { return is_dynamic() && !asleep; }
    /// Whether it may disturb what it touches.
    bool is_active() const {
        if (is_dynamic()) return !asleep;
        return just_placed || (motion == Motion::kinematic && (velocity != vec3(0) || angular_velocity != vec3(0)));
    }

    vec3 velocity_at(const vec3& arm) const { return velocity + cross(angular_velocity, arm); }
    vec3 acceleration(const vec3& gravity) const { return is_dynamic() ? gravity + force * inverse_mass : vec3(0); }

    void place(const Placement& placement);
    void set_rotation(const quat& turned);
    /// Of the shape's origin, between the last two steps.
    Placement placement(float blend = 1) const;
};

/// Contacts read only the members before `mass`.
constexpr size_t kBodyContactBytes = offsetof(Body, mass);

using Bodies = Slots<Body>;

/// Wakes a body and all that fell asleep with it.
void wake(Bodies& bodies, uint32_t index);

/// How near a point must come to count as a contact of a shape with this inner radius.
float contact_margin(float inner_radius, const StepPlan& plan);

struct Spin {
    quat rotation;
    vec3 angular_velocity;
};

/// Turns a body for `seconds` with no torque. It keeps angular momentum exactly, and energy without drift.
Spin tumble(const Body& body, float seconds);

}  // namespace dewdrop::physics
