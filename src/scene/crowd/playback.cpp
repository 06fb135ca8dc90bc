#include "scene/crowd/playback.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <dewdrop/terrain.hpp>

#include "scene/bounds.hpp"
#include "scene/validate.hpp"

namespace dewdrop {
namespace {

/// How far through its clip a character is, from 0 to 1.
double clip_share_of(const Crowd& crowd, const Character& character, double time) {
    return glm::fract(character.phase + time * character.speed / crowd.model->clips.at(character.clip).duration);
}

Pose pose_in(const BakedClip& clip, double share) {
    const double frame = share * static_cast<double>(clip.frames.size() - 1);
    const size_t first = std::min(static_cast<size_t>(frame), clip.frames.size() - 2);
    const auto blend = static_cast<float>(frame - static_cast<double>(first));
    Pose pose = clip.frames[first];
    const Pose& next = clip.frames[first + 1];
    for (size_t i = 0; i < pose.joints.size(); ++i) pose.joints[i] += (next.joints[i] - pose.joints[i]) * blend;
    for (size_t i = 0; i < pose.morph_weights.size(); ++i) {
        pose.morph_weights[i] += (next.morph_weights[i] - pose.morph_weights[i]) * blend;
    }
    return pose;
}

using Tint = std::array<float, 3>;

/// A model's parts, with their materials made once for each tint.
class TintedParts {
public:
    explicit TintedParts(const std::vector<Part>& parts) : plain_(parts) {}

    const std::vector<Part>& with(const Tint& tint) {
        const auto [entry, is_new] = tinted_.try_emplace(tint, plain_);
        if (!is_new) return entry->second;
        for (Part& part : entry->second) {
            Material material = *part.material;
            material.color *= glm::vec4(tint[0], tint[1], tint[2], 1);
            part.material = std::make_shared<const Material>(std::move(material));
        }
        return entry->second;
    }

private:
    const std::vector<Part>& plain_;
    std::map<Tint, std::vector<Part>> tinted_;
};

}  // namespace

Transform placement_of(const Crowd& crowd, const Character& character, double time) {
    const glm::dquat rotation(character.rotation);
    glm::dvec3 position = glm::dvec3(character.position) + rotation * glm::dvec3(0, 0, character.travel * time);
    if (character.travel != 0) {
        if (crowd.area.x > 0) position.x -= crowd.area.x * std::floor(position.x / crowd.area.x + 0.5);
        if (crowd.area.y > 0) position.z -= crowd.area.y * std::floor(position.z / crowd.area.y + 0.5);
    }
    if (crowd.ground) position.y += height_at(*crowd.ground, crowd.origin.x + position.x, crowd.origin.z + position.z);
    return {crowd.origin + position, rotation, glm::dvec3(character.scale)};
}

Pose pose_of(const Crowd& crowd, const Character& character, double time) {
    return pose_in(crowd.model->clips.at(character.clip), clip_share_of(crowd, character, time));
}

Bounds bounds_of(const Crowd& crowd, double time) {
    Bounds bounds;
    for (const Character& character : crowd.characters) {
        bounds.include(
            transformed(crowd.model->clips.at(character.clip).bounds, placement_of(crowd, character, time).matrix()));
    }
    return bounds;
}

DrawableList drawables_of(const Crowd& crowd, double time, size_t max_triangles) {
    const BakedModel& model = *crowd.model;
    size_t triangles = 0;
    for (const Part& part : model.parts) triangles += part.mesh->triangle_count();
    const bool is_exact = triangles * crowd.characters.size() <= max_triangles;
    const double steps = std::max<size_t>(max_triangles / std::max<size_t>(triangles * model.clips.size(), 1), 1);

    std::map<std::pair<uint32_t, double>, std::map<Tint, std::vector<glm::dmat4x3>>> groups;
    for (const Character& character : crowd.characters) {
        const double share = clip_share_of(crowd, character, time);
        const Tint tint{character.tint.r, character.tint.g, character.tint.b};
        groups[{character.clip, is_exact ? share : (std::floor(share * steps) + 0.5) / steps}][tint].emplace_back(
            placement_of(crowd, character, time).matrix());
    }

    DrawableList drawables;
    TintedParts parts(model.parts);
    for (const auto& [moment, by_tint] : groups) {
        const auto pose = std::make_shared<const Pose>(pose_in(model.clips[moment.first], moment.second));
        for (const auto& [tint, transforms] : by_tint) {
            for (const Part& part : parts.with(tint)) {
                drawables.push_back(std::make_shared<const Drawable>(
                    Drawable{part.mesh, part.material, pose, transforms, crowd.name, crowd.object_id}));
            }
        }
    }
    return drawables;
}

Snapshot with_crowds_expanded(Snapshot snapshot) {
    if (snapshot.crowds.empty()) return snapshot;
    DrawableList all = snapshot.drawables ? *snapshot.drawables : DrawableList();
    for (const auto& crowd : snapshot.crowds) {
        validate(*crowd);
        const DrawableList characters = drawables_of(*crowd, snapshot.time);
        all.insert(all.end(), characters.begin(), characters.end());
    }
    snapshot.drawables = std::make_shared<const DrawableList>(std::move(all));
    snapshot.crowds.clear();
    return snapshot;
}

}  // namespace dewdrop
