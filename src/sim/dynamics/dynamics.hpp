#pragma once

#include <deque>

#include "sim/dynamics/grips.hpp"
#include "sim/dynamics/staging.hpp"

namespace dewdrop {

/// Moves a cast's bodies and cloths through time. The cast must outlive it.
class Dynamics {
public:
    Dynamics(const Scene& scene, Cast& cast, uint32_t first_cloth_id);

    /// The steps that it takes to reach a time. Throws if they are too many ever to finish.
    uint64_t steps_until(double time) const;
    double time() const { return static_cast<double>(staging_.world.step_count()) / rate_; }

    /// Takes one step. It leaves the cast at no particular time.
    void step();

    /// Updates the cast to `time`, with each body between the two steps nearest to it. Nothing moves before time 0.
    void seek(double time);
    /// The cast's and then the cloths', at the time of the last seek.
    std::shared_ptr<const DrawableList> drawables();

    /// If `time` is before the last step.
    void forget_drags_after(double time);

    /// Seconds worth showing; 0 if there is nothing to simulate.
    double duration() const;

    const Staging& staging() const { return staging_; }
    Grips& grips() { return grips_; }

private:
    bool is_empty() const { return staging_.dynamics.empty() && staging_.cloths.empty(); }
    void place_gliders(double time);
    void place_dynamics();
    void go_to_step(uint64_t step);

    Cast& cast_;
    double rate_;
    Staging staging_;
    Grips grips_;
    float blend_ = 1;
    double shown_time_ = 0;
    std::shared_ptr<const DrawableList> with_cloths_;  ///< At `shown_time_`, once asked for.
    /// The start, then the latest few, each with its step: going back a little then costs little.
    std::deque<std::pair<uint64_t, physics::SavedWorld>> checkpoints_;
};

}  // namespace dewdrop
