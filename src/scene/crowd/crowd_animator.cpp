#include <algorithm>

#include <dewdrop/crowd_animator.hpp>

#include "core/fail.hpp"
#include "scene/name_list.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop {

CrowdAnimator::CrowdAnimator(Crowd crowd) : crowd_(std::move(crowd)) {
    validate(crowd_);
    crowd_.area = {0, 0};
    crowd_.fades.assign(crowd_.characters.size(), {});
    fade_rates_.resize(crowd_.characters.size());
    for (Character& character : crowd_.characters) {
        character.travel = 0;
        last_positions_.push_back(character.position);
    }
}

uint32_t CrowdAnimator::clip(std::string_view name) const {
    const std::vector<BakedClip>& clips = crowd_.model->clips;
    if (const auto found = std::ranges::find(clips, name, &BakedClip::name); found != clips.end())
        return found - clips.begin();
    NameList known;
    for (const BakedClip& other : clips) known.add(other.name);
    fail("the crowd has no clip \"{}\"; it has {}. CrowdOptions::clips names those to bake", name, known.text());
}

void CrowdAnimator::check_range(size_t first, size_t count) const {
    if (first > crowd_.characters.size() || count > crowd_.characters.size() - first)
        fail("{} characters from number {} on are more than the crowd's {}", count, first, crowd_.characters.size());
}

void CrowdAnimator::check_clip(uint32_t clip, float fade) const {
    if (clip >= crowd_.model->clips.size())
        fail("the crowd has {} clips, and none numbered {}", crowd_.model->clips.size(), clip);
    if (!(fade >= 0)) fail("a fade takes 0 or more seconds, not {}", fade);
}

void CrowdAnimator::move(std::span<const glm::vec3> positions, std::span<const glm::quat> rotations, size_t first) {
    if (positions.size() != rotations.size())
        fail("there are {} positions, but {} rotations; give one for each", positions.size(), rotations.size());
    check_range(first, positions.size());
    for (size_t index = 0; index < positions.size(); ++index) {
        if (!std::isfinite(dot(positions[index], positions[index])) ||
            !std::isnormal(dot(rotations[index], rotations[index])))
            fail("character {}: its position or rotation is NaN or infinite, or its rotation is 0", first + index);
    }
    for (size_t index = 0; index < positions.size(); ++index) {
        crowd_.characters[first + index].position = positions[index];
        crowd_.characters[first + index].rotation = normalize(rotations[index]);
    }
}

void CrowdAnimator::start(size_t character, uint32_t clip, float fade) {
    Character& own = crowd_.characters[character];
    CrossFade& earlier = crowd_.fades[character];
    if (own.clip == clip) return;
    const CrossFade playing{own.clip, own.phase, own.speed, 1};
    // Only two clips are blended. Turning back loses nothing; otherwise the one that shows more stays.
    if (earlier.share > 0 && earlier.clip == clip) {
        own.phase = earlier.phase;
        earlier = {playing.clip, playing.phase, playing.speed, 1 - earlier.share};
    } else if (earlier.share < 0.5f) {
        earlier = playing;
    }
    own.clip = clip;
    if (fade == 0) earlier.share = 0;
    fade_rates_[character] = fade > 0 ? 1 / fade : 0;
}

void CrowdAnimator::play(size_t character, uint32_t clip, float fade, float speed) {
    check_range(character, 1);
    check_clip(clip, fade);
    if (!std::isfinite(speed)) fail("character {}: its speed is {}", character, speed);
    start(character, clip, fade);
    crowd_.characters[character].speed = speed;
}

void CrowdAnimator::play(std::span<const uint32_t> clips, float fade, size_t first) {
    check_range(first, clips.size());
    if (!clips.empty()) check_clip(std::ranges::max(clips), fade);
    for (size_t index = 0; index < clips.size(); ++index) start(first + index, clips[index], fade);
}

std::shared_ptr<const Crowd> CrowdAnimator::crowd(double time) {
    if (!std::isfinite(time)) fail("the time is {}", time);
    const double seconds = time - std::exchange(crowd_.epoch, time);
    const auto played = [&](float phase, float speed, uint32_t clip) {
        return float(glm::fract(phase + seconds * speed / crowd_.model->clips[clip].duration));
    };
    bool is_any_fading = false;
    for (size_t index = 0; index < crowd_.characters.size(); ++index) {
        Character& character = crowd_.characters[index];
        character.phase = played(character.phase, character.speed, character.clip);
        // Renderers take its motion from this.
        const glm::vec3 step = character.position - std::exchange(last_positions_[index], character.position);
        if (seconds > 0)
            character.travel = float(dot(step, character.rotation * glm::vec3(0, 0, 1)) / std::max(seconds, 1e-6));
        CrossFade& fade = crowd_.fades[index];
        if (fade.share == 0) continue;
        fade.phase = played(fade.phase, fade.speed, fade.clip);
        fade.share = float(std::max(fade.share - std::abs(seconds) * fade_rates_[index], 0.0));
        is_any_fading |= fade.share > 0;
    }
    auto result = std::make_shared<Crowd>(crowd_);
    if (!is_any_fading) result->fades.clear();
    return result;
}

}  // namespace dewdrop
