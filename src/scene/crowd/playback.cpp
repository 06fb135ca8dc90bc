#include "scene/crowd/playback.hpp"

#include <algorithm>

#include <dewdrop/terrain.hpp>

#include "scene/bounds.hpp"

namespace dewdrop {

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

uint32_t shared_poses_per_clip(const Crowd& crowd, size_t max_triangles) {
    size_t triangles = 0;
    for (const Part& part : crowd.model->parts) triangles += part.mesh->triangle_count();
    if (triangles * crowd.characters.size() <= max_triangles) return 0;
    return std::max<size_t>(max_triangles / (triangles * crowd.model->clips.size()), 1);
}

}  // namespace dewdrop
