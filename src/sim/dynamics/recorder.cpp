#include "sim/dynamics/recorder.hpp"

#include <chrono>

#include "core/fail.hpp"

namespace dewdrop {

Recorder::Recorder(const Scene& scene, const RecordOptions& options)
    : actor_set(scene),
      dynamics(scene, actor_set, 0),
      steps(dynamics.steps_until(options.seconds)),
      on_progress(options.on_progress) {
    if (options.seconds < 0) fail("the time to record is {} s; expected 0 or more", options.seconds);
}

RecordStats Recorder::run(const std::function<void(uint64_t)>& after_step) {
    using Clock = std::chrono::steady_clock;
    RecordStats stats{steps};
    for (uint64_t step = 1; step <= steps; ++step) {
        const Clock::time_point start = Clock::now();
        dynamics.step();
        stats.step_seconds += std::chrono::duration<double>(Clock::now() - start).count();
        after_step(step);
        if (on_progress) on_progress(dynamics.time());
    }
    const PhysicsBinding& binding = dynamics.binding();
    for (const PhysicsBinding::Dynamic& dynamic : binding.dynamics) {
        stats.dynamic_bodies += dynamic.bodies.size();
        for (const physics::BodyId body : dynamic.bodies) stats.asleep += binding.world.state(body).asleep;
    }
    for (const PhysicsBinding::Cloth& cloth : binding.cloths)
        stats.cloth_vertices += cloth.skin.rest_shape().positions.size();
    stats.hash = binding.world.hash();
    return stats;
}

}  // namespace dewdrop
