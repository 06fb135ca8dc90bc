#pragma once

#include <dewdrop/physics/character.hpp>

#include "physics/query/body_finder.hpp"

namespace dewdrop::physics {

/// Steers a kinematic capsule by sweeps. It keeps a small gap from all else, so the capsule, which nothing could stop,
/// never presses on a body; what it pushes gets a force instead.
class Character {
public:
    Character() = default;
    /// Throws if the settings are not valid.
    Character(const CharacterSettings& settings, const vec3& gravity);

    BodySettings body_settings() const;

    void walk(const vec3& velocity) { walk_velocity_ = level(velocity); }
    void jump(float speed) { rise_speed_ = speed; }
    /// Gives its body the velocity for the coming step, and forces to the bodies that it pushes or stands on.
    void steer(Bodies& bodies, const BodyFinder& finder, const StepPlan& plan);
    CharacterState state(const Bodies& bodies, float blend) const;

    uint32_t body = kNoBody;
    uint32_t generation = 0;

private:
    class Mover;

    vec3 level(const vec3& vector) const { return vector - up_ * dot(vector, up_); }
    void push(Bodies& bodies, const Hit& obstacle, const vec3& velocity, const StepPlan& plan) const;
    void press_on(Bodies& bodies, const Hit& ground, const StepPlan& plan) const;

    CharacterSettings settings_;
    vec3 up_{0, 1, 0};
    vec3 walk_velocity_{0};
    vec3 drift_{0};  ///< Level velocity that it has from its ground, or from the last one.
    float rise_speed_ = 0;
    BodyId ground_;
    vec3 ground_normal_{0};
};

using Characters = Slots<Character>;

}  // namespace dewdrop::physics
