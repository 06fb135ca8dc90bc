#pragma once

#include <map>
#include <optional>

#include <dewdrop/physics/world.hpp>

namespace dewdrop {

/// What a user's hand has done to bodies, step by step, so that physics gives the same when it is stepped again.
class Grips {
public:
    explicit Grips(const physics::WorldSettings& settings) : gravity_(settings.gravity), rate_(settings.rate) {}

    // As those of a Simulation. They take effect from the world's next step.
    std::optional<glm::dvec3> grab(const physics::World& world, const physics::Ray& ray);
    void drag(const physics::World& world, const glm::dvec3& target);
    void release(const physics::World& world);

    /// Forgets what began at this step or later.
    void forget_from(uint64_t step);

    /// Call it before each step.
    void pull(physics::World& world) const;

private:
    struct Grip {
        physics::BodyId body;  ///< Null holds nothing.
        glm::vec3 point{0};    ///< In the body's space.
        glm::dvec3 target{0};
    };

    glm::vec3 gravity_;
    double rate_;
    Grip held_;
    std::map<uint64_t, Grip> history_;  ///< Each lasts from its step until the next.
};

}  // namespace dewdrop
