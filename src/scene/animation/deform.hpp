#pragma once

#include <vector>

#include <dewdrop/model.hpp>
#include <dewdrop/snapshot.hpp>

namespace dewdrop {

/// The mesh morphed and then skinned, with no morph targets or influences left. Missing morph weights count as 0, and a
/// pose with no joints skins nothing. Throws if the mesh uses a joint that the pose lacks, or has an attribute of the
/// wrong size.
Mesh deform(const Mesh& mesh, const Pose& pose);

/// The positions of `deform` alone, for less work.
std::vector<glm::vec3> deform_positions(const Mesh& mesh, const Pose& pose);

/// A part whose vertices a pose gives, with no transforms yet.
Drawable cloth_drawable(const Part& part, Pose shape);

}  // namespace dewdrop
