#include "scene/animation/clips.hpp"

#include <algorithm>

#include "core/fail.hpp"

namespace dewdrop {
namespace {

/// A track at one time, between two of its keys.
class TrackSample {
public:
    TrackSample(const Track& track, double time) : track_(track), size_(track.values.size() / track.times.size()) {
        // Keys are floats, so a time that rounds to a key's is at that key.
        const size_t after = std::ranges::upper_bound(track.times, static_cast<float>(time)) - track.times.begin();
        first_ = after == 0 ? 0 : after - 1;
        second_ = track.interpolation == Interpolation::step ? first_ : std::min(after, track.times.size() - 1);
        gap_ = double{track.times[second_]} - track.times[first_];
        share_ = gap_ > 0 ? std::clamp((time - track.times[first_]) / gap_, 0.0, 1.0) : 0;
    }

    double component(size_t index) const {
        const float* first = &track_.values[first_ * size_ + index];
        const float* second = &track_.values[second_ * size_ + index];
        if (track_.interpolation != Interpolation::cubic) return glm::mix<double>(*first, *second, share_);
        const size_t value = size_ / 3, out_tangent = 2 * value;
        const double t = share_, rest = 1 - t;
        return glm::mix<double>(first[value], second[value], t * t * (3 - 2 * t)) +
               gap_ * t * rest * (rest * first[out_tangent] - t * second[0]);
    }

    glm::dvec3 vector() const { return {component(0), component(1), component(2)}; }

    glm::dquat rotation() const {
        if (track_.interpolation != Interpolation::linear) return glm::normalize(glm::dquat(component(3), vector()));
        return glm::normalize(glm::slerp(rotation_key(first_), rotation_key(second_), share_));
    }

private:
    glm::dquat rotation_key(size_t key) const {
        const float* xyzw = &track_.values[key * size_];
        return glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
    }

    const Track& track_;
    size_t size_;  ///< Floats in a key.
    size_t first_ = 0;
    size_t second_ = 0;
    double gap_ = 0;  ///< Seconds.
    double share_ = 0;
};

}  // namespace

ModelPose rest_pose(const Model& model) {
    ModelPose pose;
    pose.reserve(model.nodes.size());
    for (const Node& node : model.nodes) pose.push_back({node.transform, node.morph_weights, node.visible});
    return pose;
}

void apply_track(const Track& track, double time, NodePose& pose) {
    const TrackSample sample(track, time);
    auto& [transform, weights, visible] = pose;
    switch (track.property) {
        case Property::position:
            transform.position = sample.vector();
            break;
        case Property::rotation:
            transform.rotation = sample.rotation();
            break;
        case Property::scale:
            transform.scale = sample.vector();
            break;
        case Property::morph_weights:
            for (size_t i = 0; i < weights.size(); ++i) weights[i] = static_cast<float>(sample.component(i));
            break;
        default:
            visible = sample.component(0) != 0;
    }
}

void apply_clip(const Clip& clip, double time, ModelPose& pose) {
    for (const Track& track : clip.tracks) {
        if (!has_fields(track.property)) apply_track(track, time, pose[track.node]);
    }
}

void apply_clip(const Clip& clip, double time, FieldPose& pose) {
    for (const Track& track : clip.tracks) {
        const auto owner = has_fields(track.property) ? pose.find(owner_of(track)) : pose.end();
        if (owner == pose.end()) continue;
        const TrackSample sample(track, time);
        glm::dvec4& value = owner->second[track.field];
        const auto size = static_cast<int>(field_size(track.property, track.field));
        for (int i = 0; i < size; ++i) value[i] = sample.component(i);
    }
}

Transform blended(const Transform& from, const Transform& to, double share) {
    return {glm::mix(from.position, to.position, share), glm::normalize(glm::slerp(from.rotation, to.rotation, share)),
            glm::mix(from.scale, to.scale, share)};
}

void blend_poses(ModelPose& pose, const ModelPose& other, double share) {
    for (size_t node = 0; node < pose.size(); ++node) {
        auto& [transform, weights, visible] = pose[node];
        const auto& [goal, goal_weights, goal_visible] = other[node];
        if (share >= 0.5) visible = goal_visible;
        transform = blended(transform, goal, share);
        for (size_t i = 0; i < weights.size(); ++i) weights[i] = glm::mix(weights[i], goal_weights[i], share);
    }
}

void blend_poses(FieldPose& pose, const FieldPose& other, double share) {
    for (auto& [owner, fields] : pose) {
        for (auto& [name, value] : fields) value = glm::mix(value, other.at(owner).at(name), share);
    }
}

std::vector<bool> shown_nodes(const Model& model, const ModelPose& pose) {
    std::vector<bool> shown(pose.size());
    for (size_t node = 0; node < pose.size(); ++node) {
        const std::optional<uint32_t> parent = model.nodes[node].parent;
        shown[node] = pose[node].visible && (!parent || shown[*parent]);
    }
    return shown;
}

std::vector<glm::dmat4> node_matrices(const Model& model, const ModelPose& pose) {
    std::vector<glm::dmat4> matrices(pose.size());
    for (size_t node = 0; node < pose.size(); ++node) {
        const std::optional<uint32_t> parent = model.nodes[node].parent;
        matrices[node] = parent ? matrices[*parent] * pose[node].transform.matrix() : pose[node].transform.matrix();
    }
    return matrices;
}

std::span<const Clip> find_clips(const Model& model, const std::string& name) {
    const std::span<const Clip> clips = model.clips;
    if (name.empty()) return clips.first(std::min<size_t>(clips.size(), 1));
    if (const auto named = std::ranges::find(clips, name, &Clip::name); named != clips.end()) return {named, 1};
    if (name == "*") return clips;
    // Blender's FBX files put the name of the rig in front.
    const auto ending = std::ranges::find_if(clips, [&](const Clip& clip) { return clip.name.ends_with('|' + name); });
    if (ending != clips.end()) return {ending, 1};
    std::string known;
    for (size_t index = 0; index < clips.size(); ++index) {
        if (name == std::to_string(index)) return clips.subspan(index, 1);
        known += index == 0 ? "" : ", ";
        known += clips[index].name.empty() ? std::to_string(index) : fmt::format("\"{}\"", clips[index].name);
    }
    fail("there is no clip \"{}\"; the model has {}", name, clips.empty() ? "none" : known);
}

float longest_duration(std::span<const Clip> clips) {
    float longest = 0;
    for (const Clip& clip : clips) longest = std::max(longest, clip.duration);
    return longest;
}

}  // namespace dewdrop
