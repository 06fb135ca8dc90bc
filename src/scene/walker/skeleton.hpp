#pragma once

#include <cstdint>
#include <vector>

#include <dewdrop/model.hpp>

// What the walker's body and its clips agree on. At rest every joint is unturned and the limbs hang straight down.

namespace dewdrop::walker {

/// Node indices. The six from `arm` on are the left side's, and are followed by the right side's.
enum Joint : uint32_t { hips, chest, head, arm, forearm, hand, thigh, shin, foot };

constexpr uint32_t kJointsPerSide = 6;
constexpr uint32_t kJointCount = arm + 2 * kJointsPerSide;

struct Side {
    const char* suffix;
    float sign;       ///< Of X.
    uint32_t offset;  ///< Added to a left joint's index.
};

constexpr Side kSides[] = {{".L", 1, 0}, {".R", -1, kJointsPerSide}};

// Heights at rest, and distances from the middle, in metres.
constexpr float kAnkleY = 0.08f;
constexpr float kKneeY = 0.50f;
constexpr float kHipY = 0.92f;
constexpr float kChestY = 1.12f;
constexpr float kNeckY = 1.50f;
constexpr float kShoulderY = 1.41f;
constexpr float kElbowY = 1.13f;
constexpr float kWristY = 0.88f;
constexpr float kLegX = 0.088f;
constexpr float kArmX = 0.205f;

Mesh make_body();
std::vector<Clip> make_clips();

}  // namespace dewdrop::walker
