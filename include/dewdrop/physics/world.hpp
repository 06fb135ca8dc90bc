#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <dewdrop/error.hpp>
#include <dewdrop/physics/body.hpp>
#include <dewdrop/physics/character.hpp>
#include <dewdrop/physics/cloth.hpp>
#include <dewdrop/physics/joint.hpp>

namespace dewdrop::physics {

struct WorldSettings {
    glm::vec3 gravity{0, -9.81f, 0};  ///< m/s^2.
    glm::vec3 wind{0};                ///< m/s; moves cloth only.
    float gusts = 0.3f;               ///< How much the wind varies over time and place, as a share of its speed.
    double rate = 60;                 ///< Steps per second, from 1 to 100,000.
    /// Each step is split to give at least this many substeps per second. Twice as many make contacts, joints and cloth
    /// four times as stiff. Bodies that are thin or heavily loaded take more by themselves.
    double substep_rate = 960;
    bool sleep = true;  ///< Groups of touching bodies that have been still for half a second cost nothing.

    // These change only the time taken, never the result.
    uint32_t threads = 0;   ///< At most this many; 0 is one per core.
    bool wide_simd = true;  ///< Uses AVX2 where the processor has it.
};

/// A point where two bodies touch.
struct Contact {
    BodyId first;
    BodyId second;
    glm::dvec3 point{0};
    glm::vec3 normal{0};  ///< From `first` toward `second`.
    float depth = 0;      ///< Metres of overlap; slightly negative for a gap.
    float force = 0;      ///< Newtons of lasting load along the normal, without the peaks of impacts.
};

/// Two bodies began or ceased to touch. The point, normal and speed are 0 for an end.
struct ContactEvent {
    enum class Type : uint8_t { began, ended };

    Type type = Type::began;
    BodyId first;  ///< For an end, either body may have been removed.
    BodyId second;
    glm::dvec3 point{0};
    glm::vec3 normal{0};  ///< From `first` toward `second`.
    float speed = 0;      ///< Of approach along the normal, in m/s.
};

/// It has the fields of a dewdrop::Ray, and its hit has those that a dewdrop::RayHit starts with.
struct Ray {
    glm::dvec3 origin{0};
    glm::vec3 direction{0, -1, 0};  ///< Any length but 0.
    float max_distance = 1e6f;      ///< Holds unless `far` is given.
    uint32_t layers = ~uint32_t{0};
    float near = 0;                                      ///< It starts this many metres from its origin,
    float far = std::numeric_limits<float>::infinity();  ///< and ends this far from it.
};

struct RayHit {
    BodyId body;
    float distance = 0;   ///< Metres.
    glm::dvec3 point{0};  ///< The same as `position`.
    glm::vec3 normal{0};  ///< Faces the ray.
    glm::dvec3 position{0};
};

/// A solid shape moved along a line, without turning.
struct ShapeCast {
    Shape shape;
    Placement start;
    glm::vec3 direction{0, -1, 0};  ///< Any length but 0.
    float max_distance = 1e3f;      ///< Metres.
    uint32_t layers = ~uint32_t{0};
    BodyId ignored;
};

struct WorldState;

/// All that a world held at one instant. Cheap to copy, and independent of the world that made it.
class SavedWorld {
private:
    friend class World;
    explicit SavedWorld(std::shared_ptr<const WorldState> state) : state_(std::move(state)) {}

    std::shared_ptr<const WorldState> state_;
};

/// Bodies, joints and cloth, moved in steps of fixed length. The same calls give the same bits on every run, with any
/// number of threads. Use a world from one thread at a time. A call that throws Error leaves the world unchanged.
class World {
public:
    /// Throws for a setting that is out of range, as add() does.
    explicit World(const WorldSettings& settings = {});
    ~World();
    World(World&&) noexcept;
    World& operator=(World&&) noexcept;

    BodyId add(const BodySettings& settings);
    JointId add(const JointSettings& settings);
    ClothId add(const ClothSettings& settings);
    CharacterId add_character(const CharacterSettings& settings);
    /// Also removes the body's joints, frees cloth pinned to it and wakes what it touched.
    void remove(BodyId body);
    void remove(JointId joint);
    void remove(ClothId cloth);
    void remove(CharacterId character);
    bool contains(BodyId body) const;
    /// False once it has broken.
    bool contains(JointId joint) const;

    /// Moves on by 1 / rate seconds. Throws if bodies were put so that over 100,000 pairs of them overlap in crowds.
    void step();
    /// Takes the steps that fit in `seconds` plus what the last call left over. Returns the share of a step now left
    /// over, which is the `blend` to draw with.
    float advance(double seconds);
    uint64_t step_count() const;

    /// `blend` interpolates the placement for display: 0 is before the last step and 1 is after it.
    BodyState state(BodyId body, float blend = 1) const;
    ClothState state(ClothId cloth, float blend = 1) const;
    CharacterState state(CharacterId character, float blend = 1) const;
    JointState state(JointId joint) const;

    /// Puts a body somewhere at once, without touching what lies between.
    void teleport(BodyId body, const Placement& placement);
    /// Metres and radians per second.
    void set_velocity(BodyId body, const glm::vec3& velocity, const glm::vec3& angular_velocity = glm::vec3(0));
    /// Gives a kinematic body the velocity that brings it to `target` in one step. It keeps that velocity afterwards.
    void move_to(BodyId body, const Placement& target);

    // These act on dynamic bodies and wake them. A point is in world space; without one it is the centre of mass.
    /// Newtons, throughout the next step.
    void add_force(BodyId body, const glm::vec3& force, const std::optional<glm::dvec3>& point = {});
    /// Newton metres, throughout the next step.
    void add_torque(BodyId body, const glm::vec3& torque);
    /// Newton seconds, at once.
    void add_impulse(BodyId body, const glm::vec3& impulse, const std::optional<glm::dvec3>& point = {});

    /// Replaces a joint's motor, or takes it away.
    void set_motor(JointId joint, const std::optional<JointMotor>& motor);

    /// Sets the level velocity, in m/s over its ground, that a character tries to keep from now on.
    void walk(CharacterId character, const glm::vec3& velocity);
    /// Sends it up at `speed` m/s, even from the air; its state says whether it has ground.
    void jump(CharacterId character, float speed);

    // As in WorldSettings.
    void set_gravity(const glm::vec3& gravity);
    void set_wind(const glm::vec3& wind);

    /// The nearest body along a ray. A convex solid that holds the ray's origin is not hit.
    std::optional<RayHit> cast(const Ray& ray) const;
    /// The first body that a shape would touch on its way, and how far it gets. One that it starts in is hit at 0,
    /// unless the shape is moving out of it.
    std::optional<RayHit> sweep(const ShapeCast& cast) const;
    /// The bodies that a solid shape overlaps, in the order of their handles.
    std::vector<BodyId> overlaps(const Shape& shape, const Placement& placement, uint32_t layers = ~uint32_t{0}) const;
    /// The points that touched in the last step.
    std::vector<Contact> contacts() const;
    /// Of the last step() or of all steps of the last advance(); valid until the next of either.
    std::span<const ContactEvent> events() const;
    /// The joints that broke in those steps.
    std::span<const JointId> broken_joints() const;

    SavedWorld save() const;
    /// Replaces everything but `threads` and `wide_simd`. Handles that were valid at the save are valid again.
    void restore(const SavedWorld& saved);
    /// Of every position and velocity, to check that two runs agree.
    uint64_t hash() const;

private:
    struct Implementation;
    std::unique_ptr<Implementation> implementation_;
};

}  // namespace dewdrop::physics
