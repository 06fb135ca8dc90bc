#pragma once

#include <memory>

#include "physics/cloth/air.hpp"
#include "physics/cloth/body_contacts.hpp"
#include "physics/cloth/self_contacts.hpp"
#include "physics/collision/broad_phase.hpp"

namespace dewdrop::physics {

struct ClothContext {
    const Bodies& bodies;  ///< They have taken the step already.
    const BroadPhase& broad_phase;
    const Kernels& kernels;
    StepPlan plan;
    Air air;
};

class Cloth {
public:
    Cloth() = default;
    /// Throws if the settings are not valid. The pins' bodies must exist.
    Cloth(const ClothSettings& settings, const Bodies& bodies);

    // A step, in order. These change only the cloth, so that several may step at once.
    /// Returns a box of the world around where it may go.
    const Aabb& find_reach(const StepPlan& plan);
    void begin_step(const ClothContext& context, Team& team);
    void begin_period(const ClothContext& context, const Period& period, Team& team);
    /// With the next, a substep.
    void move(const ClothContext& context, Team& team);
    void keep_out_of_bodies(Team& team) { body_contacts_.solve(particles_, team); }
    void end_period(Team& team);

    /// Passes on what the last step did to the bodies that it touched.
    void push_bodies(Bodies& bodies, const StepPlan& plan) const;
    void release_pins(uint32_t body);

    ClothState state(float blend) const;
    const Particles& particles() const { return particles_; }
    Particles& particles() { return particles_; }
    const Weave& weave() const { return *weave_; }
    const Fabric& fabric() const { return fabric_; }
    const dvec3& origin() const { return origin_; }
    float thickness() const { return thickness_; }
    bool collides(const Cloth& other) const {
        return (layers_ & other.collides_with_) && (other.layers_ & collides_with_);
    }

    /// Brings triangle_tree() up to date, with boxes around where the triangles are expected to go in a period.
    void fit_triangle_tree(const Period& period);
    const Bvh& triangle_tree() const { return triangle_tree_; }

    uint32_t generation = 0;

private:
    struct Pin {
        uint32_t particle;
        uint32_t body;
        vec3 anchor;  ///< In the body's frame.
    };

    void attach_pins();
    void find_colliders(const ClothContext& context);
    void find_gains(const ClothContext& context, Team& team);
    void aim_pins(const Bodies& bodies, const Period& period);
    void solve(const Springs& springs, bool pull_only, const ClothContext& context, Team& team);

    std::shared_ptr<const Weave> weave_;
    std::shared_ptr<const Springs> tethers_;
    Fabric fabric_;
    float thickness_ = 0;
    uint32_t collides_with_ = 0;
    uint32_t layers_ = 0;
    dvec3 origin_{0};
    std::vector<Pin> pins_;  ///< Sorted by body.

    float kept_per_substep_ = 1;  ///< Of a stride, by damping.
    Particles particles_;
    std::vector<Particle> before_step_;
    std::vector<vec3> normals_;
    Aabb reach_;
    std::vector<Aabb> triangle_boxes_;  ///< Empty until it first meets another cloth.
    Bvh triangle_tree_;
    BodyContacts body_contacts_;
    SelfContacts self_contacts_;
};

using Cloths = Slots<Cloth>;

}  // namespace dewdrop::physics
