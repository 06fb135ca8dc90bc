#pragma once

#include <functional>
#include <map>

#include <dewdrop/scene.hpp>

#include "sim/actor_set.hpp"

namespace dewdrop {

/// A scene's emitters, and the paths of those that are carried. Paths are sampled at fixed times, whatever the frame
/// rate.
class Effects {
public:
    Effects(const std::vector<SceneEmitter>& emitters, const ActorSet& actor_set);

    /// `seek` brings the actor set to a time. It is left at `time`.
    std::vector<Effect> at(double time, const ActorSet& actor_set, const std::function<void(double)>& seek);
    /// To be called when the carriers no longer move as they did.
    void forget_paths() { samples_.clear(); }

    /// Roughly where the particles are, for framing.
    Bounds bounds(const ActorSet& actor_set) const;
    /// Seconds until every emitter has been in full flow for a particle's life.
    double duration() const;

private:
    struct Source {
        std::shared_ptr<const Emitter> emitter;
        Transform offset;
        std::optional<Carrier> carrier;

        Waypoint waypoint(double time, const ActorSet& actor_set) const;
    };

    std::vector<Source> sources_;
    double longest_carried_life_ = 0;
    std::map<int64_t, std::vector<Waypoint>> samples_;  ///< By step, one for each source.
};

}  // namespace dewdrop
