#include "scene/crowd/playback.hpp"

#include <algorithm>

#include <dewdrop/terrain.hpp>

#include "scene/bounds.hpp"

namespace dewdrop {

double clip_share_of(const Crowd& crowd, const Character& character, double time) {
    return glm::fract(character.phase +
                      (time - crowd.epoch) * character.speed / crowd.model->clips.at(character.clip).duration);
}

namespace {

void move_toward(Pose& pose, const Pose& other, float share) {
    for (size_t i = 0; i < pose.joints.size(); ++i) pose.joints[i] += (other.joints[i] - pose.joints[i]) * share;
    for (size_t i = 0; i < pose.morph_weights.size(); ++i)
        pose.morph_weights[i] += (other.morph_weights[i] - pose.morph_weights[i]) * share;
}

}  // namespace

Pose pose_in(const BakedClip& clip, double share) {
    const double frame = share * static_cast<double>(clip.frames.size() - 1);
    const size_t first = std::min(static_cast<size_t>(frame), clip.frames.size() - 2);
    Pose pose = clip.frames[first];
    move_toward(pose, clip.frames[first + 1], static_cast<float>(frame - static_cast<double>(first)));
    return pose;
}

const CrossFade* fade_of(const Crowd& crowd, const Character& character) {
    const Character* first = crowd.characters.data();
    const bool is_member = !std::less()(&character, first) && std::less()(&character, first + crowd.fades.size());
    const CrossFade* fade = is_member ? &crowd.fades[&character - first] : nullptr;
    return fade && fade->share > 0 ? fade : nullptr;
}

Transform placement_of(const Crowd& crowd, const Character& character, double time) {
    const glm::dquat rotation(character.rotation);
    glm::dvec3 position =
        glm::dvec3(character.position) + rotation * glm::dvec3(0, 0, character.travel * (time - crowd.epoch));
    if (character.travel != 0) {
        if (crowd.area.x > 0) position.x -= crowd.area.x * std::floor(position.x / crowd.area.x + 0.5);
        if (crowd.area.y > 0) position.z -= crowd.area.y * std::floor(position.z / crowd.area.y + 0.5);
    }
    if (crowd.ground) position.y += height_at(*crowd.ground, crowd.origin.x + position.x, crowd.origin.z + position.z);
    return {crowd.origin + position, rotation, glm::dvec3(character.scale)};
}

Pose pose_of(const Crowd& crowd, const Character& character, double time) {
    Pose pose = pose_in(crowd.model->clips.at(character.clip), clip_share_of(crowd, character, time));
    if (const CrossFade* fade = fade_of(crowd, character))
        move_toward(pose, pose_of(crowd, {.clip = fade->clip, .phase = fade->phase, .speed = fade->speed}, time),
                    fade->share);
    return pose;
}

Bounds bounds_of(const Crowd& crowd, double time) {
    Bounds bounds;
    for (const Character& character : crowd.characters) {
        Bounds posed = crowd.model->clips.at(character.clip).bounds;
        if (const CrossFade* fade = fade_of(crowd, character)) posed.include(crowd.model->clips.at(fade->clip).bounds);
        bounds.include(transformed(posed, placement_of(crowd, character, time).matrix()));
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
