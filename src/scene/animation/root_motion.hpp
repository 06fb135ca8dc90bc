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

/// Takes the way that a joint travels out of clips, so that a program can move the whole model by it. The model must
/// outlive it.
class RootMotion {
public:
    RootMotion(const Model& model, size_t node, bool turns);

    size_t node() const { return node_; }

    /// `from` and `to` are in lengths of the clips, and may run past their ends.
    RootStep step_between(std::span<const Clip> clips, double duration, double from, double to) const;
    /// The pose is of those clips.
    void hold_in_place(std::span<const Clip> clips, ModelPose& pose) const;

private:
    ModelPose pose_at(std::span<const Clip> clips, double time) const;
    /// From the node's parent to the model.
    glm::dmat4 parent_matrix(const ModelPose& pose) const;
    /// What takes the model from a clip's first pose to a later one.
    RootStep travel(const ModelPose& first, const ModelPose& pose) const;

    const Model* model_;
    size_t node_;
    bool turns_;
    ModelPose rest_;
};

/// Without the matrix's shear.
Transform nearest_transform(const glm::dmat4& matrix);

}  // namespace dewdrop
