#include "scene/robot/joint_clip.hpp"

#include <cmath>

#include "core/fail.hpp"
#include "scene/robot/joints.hpp"

namespace dewdrop {
namespace {

void add_joint_key(const Node& node, const RobotLink& link, const JointKey& key, Track& track) {
    if (!track.times.empty() && float(key.time) <= track.times.back()) return;
    track.times.push_back(float(key.time));
    const Transform transform = transform_at(node, link, key.value);
    const glm::vec3 position = transform.position;
    const glm::quat rotation = transform.rotation;
    if (track.property == Property::position) {
        track.values.insert(track.values.end(), {position.x, position.y, position.z});
    } else {
        track.values.insert(track.values.end(), {rotation.x, rotation.y, rotation.z, rotation.w});
    }
}

/// Rotations are blended the short way round, so a long turn is cut into quarters.
Track joint_track(const Model& model, uint32_t index, const std::vector<JointKey>& keys) {
    constexpr double kQuarterTurn = 90, kMostKeys = 1e7;
    const Node& node = model.nodes[index];
    const RobotLink link = node.link.value_or(RobotLink());
    const bool turns = link.motion == LinkMotion::turning;
    Track track{index, turns ? Property::rotation : Property::position};
    JointKey last = keys.front();
    for (const JointKey& key : keys) {
        const double steps = turns ? std::max(std::ceil(std::abs(key.value - last.value) / kQuarterTurn), 1.0) : 1;
        if (steps + double(track.times.size()) > kMostKeys)
            fail("joint \"{}\" has over {:.0f} keys and quarter turns", link.joint, kMostKeys);
        for (int step = 1; step <= steps; ++step) {
            add_joint_key(
                node, link,
                {std::lerp(last.time, key.time, step / steps), std::lerp(last.value, key.value, step / steps)}, track);
        }
        last = key;
    }
    return track;
}

}  // namespace

Clip joint_clip(const Model& model, JointKeys keys) {
    const RobotJoints joints(model);
    for (const auto& [node, mimic] : joints.followers()) {
        if (!keys.contains(mimic.leader)) continue;
        for (JointKey& key : keys[node] = keys.at(mimic.leader))
            key.value = mimic.multiplier * key.value + mimic.offset;
    }
    Clip clip;
    for (const auto& [node, own] : keys) {
        clip.duration = std::max(clip.duration, float(own.back().time));
        clip.tracks.push_back(joint_track(model, node, own));
    }
    return clip;
}

}  // namespace dewdrop
