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
    vec3 mobility{0};                  ///< The inverse mass along each of the world's axes; 0 where that is locked.
    const ShapeData* shape = nullptr;  ///< Null once removed.

    Motion motion = Motion::fixed;
    bool asleep = false;
    bool just_placed = false;  ///< Added or teleported since the last step.
    bool is_trigger = false;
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
    vec3 recent_turn{0};       ///< With `recent_turning`, the sum of its turns and of their sizes, fading with age.
    float recent_turning = 0;
    AxisLocks locked;
    uint8_t refinement = 0;  ///< How often its island doubled its substeps in the last step.
    uint8_t wary_steps = 0;  ///< For which its island must solve even its idle contacts.
    float calm_time = 0;     ///< Seconds for which fewer would have done.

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
    vec3 acceleration(const vec3& gravity) const { return (gravity * mass + force) * mobility; }
    bool collides(const Body& other) const { return (layers & other.collides_with) && (other.layers & collides_with); }
    /// The part of a turn or spin that moves its outline.
    float visible_turn(const vec3& turn) const {
        if (!shape->has_round_part) return length(turn);
        const vec3 axis = axes * shape->symmetry_axis;
        return shape->spin_radius > 0 ? length(turn - axis * dot(turn, axis)) : 0;
    }
    /// Whether its spin keeps its axis when nothing acts on it.
    bool spins_steadily() const;

    /// Leaves out what is locked.
    void set_velocity(const vec3& linear, const vec3& angular);
    void place(const Placement& placement);
    void set_rotation(const quat& turned);
    /// Of the shape's origin, between the last two steps.
    Placement placement(float blend = 1) const;
};

/// Contacts read only the members before `mass`.
constexpr size_t kBodyContactBytes = offsetof(Body, mass);

/// The bodies, and a list of those that a step has to look at, so that the others cost nothing.
class Bodies : public Slots<Body> {
public:
    /// Puts a body on the list, with all that fell asleep with it. To be called whenever one is added, moved or about
    /// to be removed.
    void wake(uint32_t index);

    /// In rising order. It may hold removed bodies, and lacks those in roused().
    std::span<const uint32_t> listed() const { return listed_; }
    /// Woken since the last admit_roused().
    std::span<const uint32_t> roused() const { return roused_; }
    bool is_listed(uint32_t index) const { return is_listed_[index] != 0; }

    void admit_roused();
    /// Takes the bodies that are at rest off the list. Returns whether there were any.
    bool retire_resting();

private:
    void rouse(uint32_t index);

    std::vector<uint32_t> listed_;
    std::vector<uint32_t> roused_;
    std::vector<uint8_t> is_listed_;
};

/// The handle of a body, even if it was removed since the last step.
inline BodyId id_of(const Bodies& bodies, uint32_t index) {
    return {index, bodies[index].generation - (bodies.alive(index) ? 0 : 1)};
}

/// How near a point must come to count as a contact of a shape with this inner radius.
float contact_margin(float inner_radius, const StepPlan& plan);

struct Spin {
    quat rotation;
    vec3 angular_velocity;
};

/// Turns a body for `seconds` with no torque. It keeps angular momentum exactly, and energy without drift.
Spin tumble(const Body& body, float seconds);

}  // namespace dewdrop::physics
