#pragma once

#include <span>
#include <vector>

#include "physics/body.hpp"
#include "physics/cloth/particles.hpp"

namespace dewdrop::physics {

/// Where a body is at a share of the step that it has just taken, from a cloth's origin.
Isometry place_during_step(const Body& body, float share, const dvec3& origin);

/// Keeps a cloth's particles out of bodies. A few times a step, each particle near a body gets a plane that moves with
/// the body's surface; each substep then holds it above that plane.
class BodyContacts {
public:
    struct Collider {
        uint32_t body;
        float friction;
        float inverse_mass;  ///< 0 if the cloth cannot push it.
        mat3 inverse_inertia;

        // What the cloth has done to it so far in this step: in all, and in each substep from now on.
        vec3 shift{0};
        vec3 turn{0};
        vec3 stride{0};
        vec3 spin{0};
    };

    /// A stretch of a step, as shares of it.
    struct Period {
        float begin;
        float end;
        uint32_t substeps;
        float seconds;
    };

    std::vector<Collider> colliders;

    void find(const Particles& particles, const Bodies& bodies, const dvec3& origin, float thickness,
              const Period& period);
    /// To be called once in each substep of the period.
    void solve(Particles& particles);

private:
    struct Plane {
        vec3 normal;
        float offset;
        vec3 stride;   ///< Of the surface, in each substep.
        float ascent;  ///< Of `offset`, in each substep.
        vec3 arm;
        uint32_t particle;
        uint32_t collider;
    };

    std::vector<Plane> planes_;
};

}  // namespace dewdrop::physics
