#include "sim/playback_timeline.hpp"

#include <cmath>

#include "core/fail.hpp"

namespace dewdrop {

PlaybackTimeline::PlaybackTimeline(const Model& model, const std::vector<Playback>& playbacks)
    : model_(&model), moves_(model.nodes.size()), morphs_(model.nodes.size()), hides_(model.nodes.size()) {
    for (const Playback& playback : playbacks) {
        if (!std::isfinite(playback.start + playback.fade + playback.speed + playback.offset)) {
            fail("the playback of \"{}\" has a number that is not finite", playback.clip);
        }
        if (!entries_.empty() && playback.start < entries_.back().playback.start) {
            fail("the playback of \"{}\" starts earlier than the one before it", playback.clip);
        }
        entries_.push_back({playback, find_clips(model, playback.clip)});
        for (const Clip& clip : entries_.back().clips) {
            for (const Track& track : clip.tracks) {
                if (has_fields(track.property)) {
                    add_field(track);
                } else if (track.property == Property::visible) {
                    hides_[track.node] = true;
                } else {
                    (track.property == Property::morph_weights ? morphs_ : moves_)[track.node] = true;
                }
                is_still_ = false;
            }
        }
    }
    for (size_t node = 0; node < model.nodes.size(); ++node) {
        const std::optional<uint32_t> parent = model.nodes[node].parent;
        if (parent && moves_[*parent]) moves_[node] = true;
        if (parent && hides_[*parent]) hides_[node] = true;
    }
}

void PlaybackTimeline::add_field(const Track& track) {
    const auto add = [&](const auto& owner) {
        rest_fields_[owner_of(track)][track.field] = field_value(owner, track.field);
    };
    if (track.property == Property::light) return add(model_->nodes[track.node].light.value_or(Light()));
    if (track.property == Property::camera) return add(model_->nodes[track.node].camera.value_or(Camera()));
    // A variant or an override may have taken the material away.
    for (const Node& node : model_->nodes) {
        for (const Part& part : node.parts) {
            if (part.material->name == track.material) return add(*part.material);
        }
    }
}

template <typename Values>
Values PlaybackTimeline::play(const Values& at_rest, double time) const {
    if (entries_.empty()) return at_rest;
    const auto play_alone = [&](const Entry& entry) {
        const Playback& playback = entry.playback;
        const double elapsed = playback.offset + std::max(time - playback.start, 0.0) * playback.speed;
        Values pose = at_rest;
        for (const Clip& clip : entry.clips) {
            const bool wraps = playback.loop && clip.duration > 0;
            apply_clip(clip, wraps ? elapsed - std::floor(elapsed / clip.duration) * clip.duration : elapsed, pose);
        }
        return pose;
    };
    // Start from the last playback that has fully taken over, and blend in those that have begun since.
    size_t index = entries_.size() - 1;
    while (index > 0 && time < entries_[index].playback.start + entries_[index].playback.fade) --index;
    Values pose = play_alone(entries_[index]);
    for (++index; index < entries_.size() && time > entries_[index].playback.start; ++index) {
        const Playback& playback = entries_[index].playback;
        blend_poses(pose, play_alone(entries_[index]), (time - playback.start) / playback.fade);
    }
    return pose;
}

ModelPose PlaybackTimeline::pose_at(double time) const {
    return play(rest_pose(*model_), time);
}

FieldPose PlaybackTimeline::fields_at(double time) const {
    return rest_fields_.empty() ? FieldPose() : play(rest_fields_, time);
}

double PlaybackTimeline::duration() const {
    double end = 0;
    for (const auto& [playback, clips] : entries_) {
        for (const Clip& clip : clips) {
            end = std::max(end, playback.start + (playback.speed == 0 ? 0 : clip.duration / std::abs(playback.speed)));
        }
    }
    return end;
}

}  // namespace dewdrop
