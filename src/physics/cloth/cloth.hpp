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

    /// Changes only the cloth, so that several may step at once.
    void step(const ClothContext& context);
    /// Passes on what the last step did to the bodies that it touched.
    void push_bodies(Bodies& bodies, const StepPlan& plan) const;
    void release_pins(uint32_t body);

    ClothState state(float blend) const;
    const Particles& particles() const { return particles_; }

    uint32_t generation = 0;

private:
    struct Pin {
        uint32_t particle;
        uint32_t body;
        vec3 anchor;  ///< In the body's frame.
    };

    void attach_pins();
    void find_colliders(const ClothContext& context);
    void find_gains(const ClothContext& context);
    void aim_pins(const Bodies& bodies, const BodyContacts::Period& period);
    void substep(const ClothContext& context);

    std::shared_ptr<const Weave> weave_;
    std::shared_ptr<const std::vector<SpringBatch>> tethers_;
    Fabric fabric_;
    float thickness_ = 0;
    uint32_t collides_with_ = 0;
    dvec3 origin_{0};
    std::vector<Pin> pins_;  ///< Sorted by body.

    float kept_per_substep_ = 1;  ///< Of a stride, by damping.
    Particles particles_;
    std::vector<Particle> before_step_;
    std::vector<vec3> normals_;
    BodyContacts body_contacts_;
    SelfContacts self_contacts_;
};

using Cloths = Slots<Cloth>;

}  // namespace dewdrop::physics
