#pragma once

#include <string_view>
#include <vector>

#include "sim/camera_rig.hpp"

namespace dewdrop {

/// All the cameras of a scene, its main one first.
class CameraSet {
public:
    /// `others` is around what is neither an object nor a crowd. It may move the actor set, and leaves it at time 0.
    CameraSet(const Scene& scene, ActorSet& actor_set, const CrowdList& crowds, const Bounds& others);

    /// An empty name is the main camera. The actor set has been updated to `time`. Throws if none has the name.
    Camera camera_at(std::string_view name, double time, double aspect, const ActorSet& actor_set);

    /// Seconds for which that camera's shutter is open.
    double shutter_of(std::string_view name) { return rig_named(name).shutter(); }

    /// Seconds that the longest path or orbit takes.
    double duration() const;

private:
    CameraRig& rig_named(std::string_view name);

    std::vector<CameraRig> rigs_;
};

}  // namespace dewdrop
