#pragma once

#include <cstdint>

#include <dewdrop/physics/body.hpp>

namespace dewdrop::physics {

/// An upright capsule that walks where it is told: it slides along walls, climbs steps, stops at steep slopes, rides
/// what it stands on and pushes dynamic bodies. Up is against gravity as it is added, or +Y without any.
struct CharacterSettings {
    glm::dvec3 position{0};    ///< Of its feet.
    float radius = 0.3f;       ///< Metres.
    float height = 1.8f;       ///< Metres; above twice the radius.
    float step_height = 0.3f;  ///< Metres that it climbs, or follows down, without a jump.
    float max_slope = 0.785f;  ///< Radians, below pi / 2. It cannot walk up steeper ground, and slides down it.
    float mass = 70;           ///< Kilograms that press on a dynamic body beneath it.
    float strength = 500;      ///< Newtons with which it can push.
    uint32_t layers = 1;       ///< As for a body.
    uint32_t collides_with = ~uint32_t{0};
};

using CharacterId = Handle<CharacterSettings>;

struct CharacterState {
    glm::dvec3 position{0};  ///< Of its feet.
    glm::vec3 velocity{0};   ///< m/s, over the last step.
    /// The kinematic capsule that bodies, queries and triggers meet. Teleport it to move the character at once.
    BodyId body;
    BodyId ground;  ///< What it stands on; null in the air or on a slope that is too steep.
    glm::vec3 ground_normal{0};
};

}  // namespace dewdrop::physics
