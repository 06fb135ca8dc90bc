#pragma once

#include "scene/animation/clips.hpp"

namespace dewdrop {

/// A move over level ground, in the frame in which it starts.
struct RootStep {
    glm::dvec3 offset{0};
    double turn = 0;  ///< Radians about Y.

    Transform transform() const { return {offset, glm::angleAxis(turn, glm::dvec3(0, 1, 0))}; }
    RootStep then(const RootStep& next) const {
        return {offset + transform().rotation * next.offset, turn + next.turn};
    }
    RootStep undone() const { return {inverse(transform().rotation) * -offset, -turn}; }
};

inline RootStep mix(const RootStep& one, const RootStep& other, double share) {
    return {glm::mix(one.offset, other.offset, share), glm::mix(one.turn, other.turn, share)};
}

/// Takes the way that a joint travels out of clips, so that a program can move the whole model by it.
class RootMotion {
public:
    RootMotion(const Model& model, size_t node, bool turns);

    size_t node() const { return chain_.front(); }

    /// `from` and `to` are in lengths of the clips, and may run past their ends.
    RootStep step_between(std::span<const Clip> clips, double duration, double from, double to) const;
    /// The pose is of those clips.
    void hold_in_place(std::span<const Clip> clips, ModelPose& pose) const;

private:
    /// From the node to the model. Only the tracks of `chain_` are sampled.
    Transform frame_at(std::span<const Clip> clips, double time) const;
    /// What moves the model so that the node goes from one such frame to another.
    RootStep travel(const Transform& start, const Transform& now) const;

    bool turns_;
    std::vector<size_t> chain_;   ///< The node, and then its ancestors.
    std::vector<NodePose> rest_;  ///< Of each of those.
};

}  // namespace dewdrop
