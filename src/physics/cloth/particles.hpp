#pragma once

#include <vector>

#include <glm/vec4.hpp>

#include "physics/math.hpp"
#include "physics/simd/kernels.hpp"

namespace dewdrop::physics {

inline vec3 position_of(const Particle& particle) {
    return {particle.x, particle.y, particle.z};
}

inline void set_position(Particle& particle, const vec3& position) {
    particle = {position.x, position.y, position.z, particle.inverse_mass};
}

/// Verlet's method in its summed form: a particle keeps its last stride in place of its last position, so that the
/// tiny gain of one substep is not lost in the rounding of a large coordinate. The fourth values of the vectors are 0.
struct Particles {
    std::vector<Particle> now;
    std::vector<Particle> unconstrained;  ///< Where this substep's stride led, before the constraints.
    std::vector<glm::vec4> strides;       ///< Metres per substep.
    std::vector<glm::vec4> gains;         ///< What gravity and the air add to a stride in each substep.

    /// How far a particle has come in this substep.
    vec3 progress(uint32_t index) const {
        return vec3(strides[index]) + (position_of(now[index]) - position_of(unconstrained[index]));
    }
};

/// A point of a triangle of particles, which constraints move as they would one particle.
struct ClothPoint {
    glm::uvec3 corners;
    vec3 weights;

    template <typename Value>
    vec3 blend(const Value& value_of) const {
        return value_of(corners.x) * weights.x + value_of(corners.y) * weights.y + value_of(corners.z) * weights.z;
    }
    vec3 position(const Particles& particles) const {
        return blend([&](uint32_t corner) { return position_of(particles.now[corner]); });
    }
    vec3 progress(const Particles& particles) const {
        return blend([&](uint32_t corner) { return particles.progress(corner); });
    }
    float inverse_mass(const Particles& particles) const {
        const auto& now = particles.now;
        return dot(weights * weights,
                   {now[corners.x].inverse_mass, now[corners.y].inverse_mass, now[corners.z].inverse_mass});
    }
    void push(Particles& particles, const vec3& impulse) const {
        for (int corner = 0; corner < 3; ++corner) {
            Particle& particle = particles.now[corners[corner]];
            set_position(particle, position_of(particle) + impulse * (weights[corner] * particle.inverse_mass));
        }
    }
};

/// A stretch of a step for which a cloth's contacts are found once.
struct Period {
    float begin;  ///< As shares of the step.
    float end;
    uint32_t substeps;
    float seconds;
};

}  // namespace dewdrop::physics
