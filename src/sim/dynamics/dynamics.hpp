#pragma once

#include <deque>

#include <dewdrop/simulation.hpp>

#include "sim/dynamics/grips.hpp"
#include "sim/dynamics/physics_binding.hpp"

namespace dewdrop {

/// Moves an actor set's bodies and cloths through time. The actor set must outlive it.
class Dynamics {
public:
    Dynamics(const Scene& scene, ActorSet& actor_set, uint32_t first_cloth_id);

    /// The steps that it takes to reach a time. Throws if they are too many ever to finish.
    uint64_t steps_until(double time) const;
    double time() const { return static_cast<double>(binding_.world.step_count()) / rate_; }

    /// Takes one step. It leaves the actor set at no particular time.
    void step();

    /// Updates the actor set to `time`, with each body between the two steps nearest to it. Nothing moves before time
    /// 0.
    void seek(double time);
    /// The actor set's and then the cloths', at the time of the last seek.
    std::shared_ptr<const DrawableList> drawables();

    /// Goes back to the start.
    void set_controller(Simulation::Controller controller);

    /// If `time` is before the last step, forgets what a hand has done to bodies since then.
    void forget_drags_after(double time);

    /// Seconds worth showing; 0 if there is nothing to simulate.
    double duration() const;

    bool is_empty() const { return binding_.dynamics.empty() && binding_.cloths.empty() && !controller_; }
    const PhysicsBinding& binding() const { return binding_; }
    Grips& grips() { return grips_; }

private:
    void place_gliders(double time);
    void place_dynamics();
    void go_to_step(uint64_t step);

    ActorSet& actor_set_;
    double rate_;
    PhysicsBinding binding_;
    Grips grips_;
    Simulation::Controller controller_;
    float blend_ = 1;
    double shown_time_ = 0;
    std::shared_ptr<const DrawableList> with_cloths_;  ///< At `shown_time_`, once asked for.
    /// The start, then the latest few, each with its step: going back a little then costs little.
    std::deque<std::pair<uint64_t, physics::SavedWorld>> checkpoints_;
};

}  // namespace dewdrop
