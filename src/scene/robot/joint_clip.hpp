#pragma once

#include <map>
#include <vector>

#include <dewdrop/model.hpp>

namespace dewdrop {

/// A joint's value, as in RobotLink, at a time in seconds.
struct JointKey {
    double time = 0;
    double value = 0;
};

/// The keys of each joint that moves, by its node, at rising times from 0 or later.
using JointKeys = std::map<uint32_t, std::vector<JointKey>>;

/// A clip in which each joint goes evenly from key to key, and mimic joints follow.
Clip joint_clip(const Model& model, JointKeys keys);

}  // namespace dewdrop
