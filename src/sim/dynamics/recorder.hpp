#pragma once

#include <functional>

#include <dewdrop/recording.hpp>

#include "sim/dynamics/dynamics.hpp"

namespace dewdrop {

/// One run of a scene's physics from its start.
struct Recorder {
    Recorder(const Scene& scene, const RecordOptions& options);

    /// Takes every step, calling `after_step` with its number from 1.
    RecordStats run(const std::function<void(uint64_t)>& after_step);

    ActorSet actor_set;
    Dynamics dynamics;
    uint64_t steps;
    std::function<void(double)> on_progress;
};

}  // namespace dewdrop
