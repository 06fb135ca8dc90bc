#include "scene/stage/shutter.hpp"

#include <algorithm>
#include <map>

#include "core/fail.hpp"
#include "scene/stage/predecessors.hpp"
#include "scene/unit_vector.hpp"

namespace dewdrop {
namespace {

template <typename Value>
Value partway(const Value& from, const Value& to, double share) {
    return glm::mix(from, to, share);
}

/// Axes keep their lengths, so that what turns does not shrink.
template <typename Real>
glm::mat<4, 3, Real> partway(const glm::mat<4, 3, Real>& from, const glm::mat<4, 3, Real>& to, double share) {
    glm::mat<4, 3, Real> result = from + (to - from) * Real(share);
    for (int axis = 0; axis < 3; ++axis) {
        if (const Real length = glm::length(result[axis]); length > 0)
            result[axis] *= glm::mix(glm::length(from[axis]), glm::length(to[axis]), share) / length;
    }
    return result;
}

/// Lists of different lengths do not describe the same things, so the later one is kept.
template <typename Value>
void pull_back(std::vector<Value>& to, const std::vector<Value>& from, double share) {
    for (size_t index = 0; from.size() == to.size() && index < to.size(); ++index) {
        if (from[index] != to[index]) to[index] = partway(from[index], to[index], share);
    }
}

Pose pose_partway(const Pose& from, Pose to, double share) {
    pull_back(to.morph_weights, from.morph_weights, share);
    pull_back(to.joints, from.joints, share);
    pull_back(to.positions, from.positions, share);
    pull_back(to.normals, from.normals, share);
    return to;
}

DrawableList drawables_partway(const DrawableList& earlier, DrawableList list, double share) {
    const DrawableList before = predecessors_in(earlier, list);
    std::map<std::pair<const Pose*, const Pose*>, std::shared_ptr<const Pose>> poses;
    for (size_t index = 0; index < list.size(); ++index) {
        if (before[index] == list[index]) continue;
        const Drawable& from = *before[index];
        Drawable drawable = *list[index];
        pull_back(drawable.transforms, from.transforms, share);
        if (from.pose && drawable.pose && from.pose != drawable.pose) {
            std::shared_ptr<const Pose>& pose = poses[{from.pose.get(), drawable.pose.get()}];
            if (!pose) pose = std::make_shared<const Pose>(pose_partway(*from.pose, *drawable.pose, share));
            drawable.pose = pose;
        }
        list[index] = std::make_shared<const Drawable>(std::move(drawable));
    }
    return list;
}

Camera camera_partway(const Camera& from, Camera to, double share) {
    if (from == to) return to;
    to.position = glm::mix(from.position, to.position, share);
    to.rotation = glm::slerp(glm::normalize(from.rotation), glm::normalize(to.rotation), share);
    to.fov = std::lerp(from.fov, to.fov, share);
    to.focus_distance = std::lerp(from.focus_distance, to.focus_distance, share);
    return to;
}

}  // namespace

void validate_shutter(const Snapshot& snapshot) {
    if (!snapshot.shutter) return;
    const std::vector<Snapshot>& instants = *snapshot.shutter;
    const auto is_out_of_order = [](const Snapshot& one, const Snapshot& next) {
        return !(one.time <= next.time && std::isfinite(next.time - one.time));
    };
    if (instants.size() < 2 || std::ranges::adjacent_find(instants, is_out_of_order) != instants.end() ||
        instants.front().time == instants.back().time)
        fail("a snapshot's shutter needs two or more snapshots at rising times; leave it null for no motion blur");
}

Snapshot instant_of(const Snapshot& snapshot, double share) {
    const std::vector<Snapshot>& instants = *snapshot.shutter;
    const double time = std::lerp(instants.front().time, instants.back().time, share);
    const auto next = std::ranges::lower_bound(instants.begin() + 1, instants.end() - 1, time, {}, &Snapshot::time);
    const Snapshot& from = *(next - 1);
    const double within = next->time > from.time ? (time - from.time) / (next->time - from.time) : 1;

    Snapshot instant = *next;
    instant.shutter = nullptr;
    instant.time = time;
    instant.camera = camera_partway(from.camera, instant.camera, within);
    for (size_t index = 0; from.lights.size() == instant.lights.size() && index < from.lights.size(); ++index) {
        Light& light = instant.lights[index];
        if (light == from.lights[index]) continue;
        light.position = glm::mix(from.lights[index].position, light.position, within);
        light.direction = unit_or(glm::mix(from.lights[index].direction, light.direction, within), light.direction);
    }
    if (from.drawables && instant.drawables && from.drawables != instant.drawables) {
        instant.drawables =
            std::make_shared<const DrawableList>(drawables_partway(*from.drawables, *instant.drawables, within));
    }
    return instant;
}

}  // namespace dewdrop
