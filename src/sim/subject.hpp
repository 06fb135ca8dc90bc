#pragma once

#include <span>

#include "sim/actor_set.hpp"
#include "sim/crowds.hpp"

namespace dewdrop {

/// What a camera that is not told where to stand or to look should hold in its picture.
struct Subject {
    DrawableList drawables;  ///< The scene at several times.
    Bounds bounds;
};

/// The scene at several times, so that a chosen view holds the whole of an animation. Boxes stand for the crowds and
/// for `others`. It leaves the actor set at time 0.
DrawableList sample_over_time(ActorSet& actor_set, const CrowdList& crowds, const Bounds& others);

/// Of what was sampled, the things with those names, or with none all but a floor. Throws for a name that nothing has.
Subject choose_subject(DrawableList seen, std::span<const std::string> names, const Scene& scene);

}  // namespace dewdrop
