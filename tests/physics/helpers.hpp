#pragma once

#include <gtest/gtest.h>

#include "scenes.hpp"
#include "support/errors.hpp"

namespace dewdrop::physics {

using namespace scenes;  // NOLINT(google-build-using-namespace)
using glm::dvec3;
using glm::vec3;

constexpr float kGravity = 9.81f;
constexpr WorldSettings kAwake{.sleep = false, .threads = 1};
constexpr WorldSettings kWeightless{.gravity = {0, 0, 0}, .sleep = false, .threads = 1};

/// Calls `watch()` after each step of 1/60 s.
template <typename Watch>
void run_for(World& world, double seconds, Watch watch) {
    for (long step = std::lround(seconds * 60); step > 0; --step) {
        world.step();
        watch();
    }
}

inline dvec3 position_of(const World& world, BodyId body) {
    return world.state(body).placement.position;
}

inline float speed_of(const World& world, BodyId body) {
    return length(world.state(body).velocity);
}

/// About the body's own centre of mass.
inline vec3 spin_momentum(const BodyState& state, const Shape& shape) {
    const glm::quat& rotation = state.placement.rotation;
    return rotation * (shape.inertia(state.mass) * (conjugate(rotation) * state.angular_velocity));
}

inline float kinetic_energy(const BodyState& state, const Shape& shape) {
    return (state.mass * dot(state.velocity, state.velocity) +
            dot(spin_momentum(state, shape), state.angular_velocity)) /
           2;
}

inline BodySettings ball_at(const dvec3& position, float radius) {
    return {.shape = Shape::sphere(radius), .placement = {position}, .mass = 1.0f};
}

inline Shape box_as_hull(const vec3& size) {
    std::vector<vec3> corners(8);
    for (int corner = 0; corner < 8; ++corner)
        corners[corner] = (vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5f) * size;
    return Shape::convex_hull(corners);
}

}  // namespace dewdrop::physics
