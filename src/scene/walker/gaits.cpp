#include <array>

#include <glm/gtc/constants.hpp>

#include <dewdrop/walker.hpp>

#include "scene/walker/skeleton.hpp"

namespace dewdrop::walker {
namespace {

constexpr int kKeysPerSecond = 60;
constexpr float kBoneLength = kHipY - kKneeY;  ///< Of both the thigh and the shin.

/// Lengths are metres and angles degrees.
struct Gait {
    const char* name;
    float seconds;  ///< For two steps.
    float speed;
    float planted;  ///< The share of the time that each foot is on the ground.
    float lift;     ///< Of the swinging foot.
    float crouch;
    float bob;  ///< The hips' rise over the planted foot; a runner's sink instead.
    float lean;
    float arm_swing;
    float elbow;
    bool waves = false;
};

constexpr Gait kGaits[] = {
    {"Walk", 1.0f, kWalkerWalkSpeed, 0.56f, 0.09f, 0.045f, 0.033f, 3, 22, 18},
    {"Run", 0.7f, kWalkerRunSpeed, 0.3f, 0.3f, 0.065f, -0.025f, 10, 38, 85},
    {"Idle", 3.0f, 0, 1, 0, 0.004f, 0.002f, 0, 2, 10},
    {"Wave", 2.0f, 0, 1, 0, 0.004f, 0.002f, 0, 2, 10, true},
};

glm::quat about(const glm::vec3& axis, float degrees) {
    return glm::angleAxis(glm::radians(degrees), axis);
}

/// Swings what hangs below a joint forward, and what stands above it back.
glm::quat swung(float degrees) {
    return about({-1, 0, 0}, degrees);
}

float cycle(float turns) {
    return std::cos(glm::two_pi<float>() * turns);
}

struct Step {
    float z = 0;
    float y = kAnkleY;
    float toe_down = 0;  ///< Degrees.
};

/// Where an ankle is, `share` of the cycle after its foot came down. On the ground it moves back at the gait's speed.
Step step_at(const Gait& gait, float share) {
    const float stride = gait.speed * gait.seconds, reach = stride * gait.planted / 2;
    if (share <= gait.planted) return {reach - stride * share};
    const float swing = (share - gait.planted) / (1 - gait.planted);
    const float arc = std::sin(glm::pi<float>() * swing);
    // The foot leaves and meets the ground at the ground's own speed.
    const float z = -reach + stride * (glm::smoothstep(0.0f, 1.0f, swing) - (1 - gait.planted) * swing);
    return {z, kAnkleY + gait.lift * arc * (1.3f - 0.8f * swing), 60 * arc * (0.75f - swing)};
}

struct Stance {
    float hip_height = kHipY;
    std::array<glm::quat, kJointCount> rotations;
};

void pose_leg(Stance& stance, const Side& side, const Step& step) {
    const float drop = stance.hip_height - step.y;
    const float bend = glm::degrees(std::acos(std::min(std::hypot(step.z, drop) / (2 * kBoneLength), 1.0f)));
    const float forward = glm::degrees(std::atan2(step.z, drop));
    stance.rotations[thigh + side.offset] = swung(forward + bend);
    stance.rotations[shin + side.offset] = swung(-2 * bend);
    stance.rotations[foot + side.offset] = swung(bend - forward - step.toe_down);
}

Stance stance_at(const Gait& gait, float share) {
    Stance stance{kHipY - gait.crouch + gait.bob * cycle(2 * share - gait.planted)};
    stance.rotations.fill({1, 0, 0, 0});
    const float twist = 0.25f * gait.arm_swing * cycle(share);
    stance.rotations[chest] = swung(-gait.lean) * about({0, 1, 0}, twist);
    stance.rotations[head] = about({0, 1, 0}, gait.speed > 0 ? -twist : 14 * cycle(share + 0.25f));
    for (const Side& side : kSides) {
        const float own_share = glm::fract(share + (side.sign > 0 ? 0 : 0.5f));
        const float forward = -gait.arm_swing * cycle(own_share);
        pose_leg(stance, side, step_at(gait, own_share));
        stance.rotations[arm + side.offset] = swung(forward - 0.15f * gait.elbow) * about({0, 0, side.sign}, 6);
        stance.rotations[forearm + side.offset] = swung(gait.elbow + 0.4f * forward);
    }
    if (gait.waves) {
        stance.rotations[arm + kJointsPerSide] = about({0, 0, -1}, 105);
        stance.rotations[forearm + kJointsPerSide] = about({0, 0, -1}, 60 + 22 * cycle(4 * share));
        stance.rotations[hand + kJointsPerSide] = about({0, 1, 0}, -70);
    }
    return stance;
}

Clip clip_of(const Gait& gait) {
    Clip clip{gait.name, gait.seconds};
    for (uint32_t joint = 0; joint < kJointCount; ++joint) {
        clip.tracks.push_back({joint, joint == hips ? Property::position : Property::rotation});
    }
    const long keys = std::lround(gait.seconds * kKeysPerSecond);
    for (long key = 0; key <= keys; ++key) {
        const Stance stance = stance_at(gait, static_cast<float>(key % keys) / static_cast<float>(keys));
        for (Track& track : clip.tracks) {
            const glm::quat& turn = stance.rotations[track.node];
            track.times.push_back(gait.seconds * (static_cast<float>(key) / static_cast<float>(keys)));
            if (track.node == hips) {
                track.values.insert(track.values.end(), {0, stance.hip_height, 0});
            } else {
                track.values.insert(track.values.end(), {turn.x, turn.y, turn.z, turn.w});
            }
        }
    }
    return clip;
}

}  // namespace

std::vector<Clip> make_clips() {
    std::vector<Clip> clips;
    for (const Gait& gait : kGaits) clips.push_back(clip_of(gait));
    return clips;
}

}  // namespace dewdrop::walker
