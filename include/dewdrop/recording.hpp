#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

#include <dewdrop/scene.hpp>

// Running a scene's physics without drawing it. Both functions throw for a scene that a Simulation would refuse.

namespace dewdrop {

struct RecordOptions {
    double seconds = 1;                       ///< Rounded up to whole steps, of which there may be 10 million.
    std::function<void(double)> on_progress;  ///< Gets the seconds simulated so far. Throw from it to stop.
    WarningHandler on_warning;
};

struct RecordStats {
    uint64_t steps = 0;
    double step_seconds = 0;  ///< Of wall-clock time in the steps, without loading and writing.
    size_t dynamic_bodies = 0;
    size_t asleep = 0;  ///< At the end.
    size_t cloth_vertices = 0;
    uint64_t hash = 0;  ///< physics::World::hash at the end.
};

/// After each step, writes `time,name,x,y,z,qx,qy,qz,qw,vx,vy,vz` for each dynamic body that has a name: the object's
/// position and rotation, and the velocity of its centre of mass. A failure leaves any older file intact.
RecordStats record_csv(const Scene& scene, const std::filesystem::path& path, const RecordOptions& options = {});

struct RecordedModel {
    Model model;
    RecordStats stats;
};

/// The scene's visible objects and cloths, with one clip of all their motion. Objects have a key for each step in which
/// they move; a cloth has up to 256 morph targets.
RecordedModel record_model(const Scene& scene, const RecordOptions& options = {});

}  // namespace dewdrop
