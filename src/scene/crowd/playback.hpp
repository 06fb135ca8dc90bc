#pragma once

#include <cstddef>

#include <dewdrop/crowd.hpp>

namespace dewdrop {

constexpr size_t kMostPosedTriangles = 4'000'000;

/// For rays, which need a tree for each pose: how many evenly spaced poses of each clip a crowd's characters share, so
/// that the posed meshes together stay within `max_triangles`; or 0 if there is room for each to have its own.
uint32_t shared_poses_per_clip(const Crowd& crowd, size_t max_triangles = kMostPosedTriangles);

/// How far through its clip a character is, from 0 to 1.
double clip_share_of(const Crowd& crowd, const Character& character, double time);

/// Null unless it is one of the crowd's own characters, and part of its pose comes from another clip.
const CrossFade* fade_of(const Crowd& crowd, const Character& character);

/// The pose at that share of a clip.
Pose pose_in(const BakedClip& clip, double share);

}  // namespace dewdrop
