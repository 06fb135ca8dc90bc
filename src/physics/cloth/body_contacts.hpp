#pragma once

#include <vector>

#include "physics/body.hpp"
#include "physics/cloth/facing.hpp"
#include "physics/cloth/particles.hpp"
#include "physics/cloth/weave.hpp"
#include "physics/team.hpp"

namespace dewdrop::physics {

/// Where a body is at a share of the step that it has just taken, from a cloth's origin.
Isometry place_during_step(const Body& body, float share, const dvec3& origin);

/// Keeps a cloth out of bodies. A few times a step, each particle near a body gets a plane that moves with the body's
/// surface; each substep then holds it above that plane. Where a body could slip between the particles, points of the
/// cloth's edges and triangles get planes too. A tile that lies still on bodies that do too keeps its planes.
class BodyContacts {
public:
    struct Collider {
        uint32_t body;
        float friction;
        float inverse_mass;  ///< 0 if the cloth cannot push it.
        vec3 mobility;
        mat3 inverse_inertia;

        // What the cloth has done to it so far in this step: in all, and in each substep from now on.
        vec3 shift{0};
        vec3 turn{0};
        vec3 stride{0};
        vec3 spin{0};

        Isometry from;  ///< As the period begins.
        Isometry slip;  ///< Gives the motion, through the period, of a point of its own frame.
    };

    /// What a cloth is, for find().
    struct Sheet {
        const Weave& weave;
        const Particles& particles;
        dvec3 origin;
        float thickness;
    };

    /// Those that come later have the last word.
    std::vector<Collider> colliders;

    /// To be called once the colliders of a step are listed.
    void build_tree(const Bodies& bodies, const dvec3& origin);
    void find(const Sheet& sheet, const Bodies& bodies, const Period& period, Team& team);
    /// To be called once in each substep of the period.
    void solve(Particles& particles, Team& team);

private:
    struct Plane {
        vec3 normal;
        float offset;
        vec3 stride;   ///< Of the surface, in each substep.
        float ascent;  ///< Of `offset`, in each substep.
        uint32_t collider;

        /// What brings a point out to the plane and holds it there by friction.
        vec3 correction(float depth, const vec3& slide, float friction) const {
            return normal * depth - clamp_length(slide - normal * dot(slide, normal), friction * depth);
        }
    };

    /// Holds one particle off a body that does not yield, so it touches nothing outside its tile.
    struct LocalContact {
        Plane plane;
        uint32_t particle;
    };

    struct SharedContact {
        Plane plane;
        ClothPoint point;
        vec3 arm;
    };

    struct TileContacts {
        std::vector<LocalContact> local;
        std::vector<SharedContact> shared;
        std::vector<vec3> found_at;  ///< Where its corners were; empty if the contacts cannot be kept.
    };

    class Finder;

    /// A collider as it was when all contacts were last found anew.
    struct Landmark {
        BodyId id;
        Isometry place;
    };

    /// Returns whether the colliders are those of `landmarks_`, and have barely moved.
    bool is_scenery_still(const Bodies& bodies, float tolerance) const;
    void solve_shared(SharedContact& contact, Particles& particles);

    Bvh tree_;
    std::vector<Aabb> boxes_;
    std::vector<Landmark> landmarks_;
    std::vector<uint32_t> yielding_;
    std::vector<TileContacts> tiles_;
    std::vector<uint32_t> busy_tiles_;    ///< Those with local contacts.
    std::vector<uint32_t> shared_tiles_;  ///< Those with shared ones.
};

}  // namespace dewdrop::physics
