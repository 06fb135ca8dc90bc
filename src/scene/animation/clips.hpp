#pragma once

#include <span>
#include <string>
#include <vector>

#include <dewdrop/model.hpp>

#include "scene/animation/fields.hpp"

namespace dewdrop {

/// What clips can change about a node.
struct NodePose {
    Transform transform;
    std::vector<float> morph_weights;
    bool visible = true;
};

/// An entry for each node of a model.
using ModelPose = std::vector<NodePose>;

ModelPose rest_pose(const Model& model);

/// For a track that is not of a field. It holds its first and last value beyond its keys.
void apply_track(const Track& track, double time, NodePose& pose);
/// Sets what the clip has tracks for.
void apply_clip(const Clip& clip, double time, ModelPose& pose);
/// The same for the owners that `pose` has already.
void apply_clip(const Clip& clip, double time, FieldPose& pose);

Transform blended(const Transform& from, const Transform& to, double share);
/// Moves `pose` toward `other`, by a share from 0 to 1.
void blend_poses(ModelPose& pose, const ModelPose& other, double share);
/// Both have the same fields.
void blend_poses(FieldPose& pose, const FieldPose& other, double share);

/// For each node, whether it and all of its ancestors are visible.
std::vector<bool> shown_nodes(const Model& model, const ModelPose& pose);

/// From each node to the model.
std::vector<glm::dmat4> node_matrices(const Model& model, const ModelPose& pose);

/// The clips that a Playback's `clip` stands for. Throws for an unknown one, listing those that exist.
std::span<const Clip> find_clips(const Model& model, const std::string& name);
/// Seconds.
float longest_duration(std::span<const Clip> clips);

}  // namespace dewdrop
