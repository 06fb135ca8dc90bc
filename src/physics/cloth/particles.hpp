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

}  // namespace dewdrop::physics
