#include "scene/animation/layer.hpp"

#include <algorithm>

namespace dewdrop {
namespace {

/// A program that changes its mind in every frame could otherwise pile up clips that hardly show.
constexpr size_t kMostFading = 8;

bool have_same_clips(const AnimationLayer::Point& one, const AnimationLayer::Point& other) {
    return one.clips.data() == other.clips.data() && one.clips.size() == other.clips.size() && one.at == other.at;
}

}  // namespace

void AnimationLayer::play(std::vector<Point> points, const PlayOptions& options) {
    if (!loops_.empty() && std::ranges::equal(loops_.back().points, points, have_same_clips) &&
        loops_.back().options.loop == options.loop) {
        loops_.back().options.speed = options.speed;
        return;
    }
    if (options.fade == 0) loops_.clear();
    if (loops_.size() == kMostFading) {
        loops_.erase(loops_.begin());
        loops_.front().share = 1;
    }
    loops_.push_back(
        {std::move(points), options, options.speed < 0 && !options.loop ? 1.0 : 0.0, options.fade == 0 ? 1.0 : 0.0});
}

void AnimationLayer::play_once(const Point& point, const PlayOptions& options) {
    if (shots_.size() == kMostFading) shots_.erase(shots_.begin());
    shots_.push_back({{point}, options, options.speed < 0 ? 1.0 : 0.0, options.fade == 0 ? 1.0 : 0.0});
    shots_.back().options.loop = false;
}

bool AnimationLayer::is_busy() const {
    return !shots_.empty();
}

AnimationLayer::Neighbours AnimationLayer::neighbours_of(const Playing& playing) const {
    const auto above = std::ranges::upper_bound(playing.points, parameter, {}, &Point::at);
    const Point* low = &*(above == playing.points.begin() ? above : above - 1);
    const Point* high = above == playing.points.end() ? low : &*above;
    return {low, high, high == low ? 0 : (parameter - low->at) / (high->at - low->at)};
}

double AnimationLayer::shot_share(const Playing& shot) const {
    if (shot.options.fade == 0 || shot.options.speed == 0) return shot.share;
    const double left = (shot.options.speed < 0 ? shot.phase : 1 - shot.phase) * neighbours_of(shot).duration();
    return std::min(shot.share, left / std::abs(shot.options.speed) / shot.options.fade);
}

RootStep AnimationLayer::play_on(Playing& playing, double seconds, const RootMotion* root) const {
    if (playing.options.fade > 0) playing.share = std::min(playing.share + seconds / playing.options.fade, 1.0);
    if (playing.points.empty()) return {};
    const Neighbours blend = neighbours_of(playing);
    const double duration = blend.duration(), from = playing.phase;
    double to = duration > 0 ? from + seconds * playing.options.speed / duration : playing.options.speed < 0 ? 0 : 1;
    if (!playing.options.loop) to = std::clamp(to, 0.0, 1.0);
    playing.phase = playing.options.loop ? glm::fract(to) : to;
    if (!root) return {};
    const auto step_of = [&](const Point& point) {
        return root->step_between(point.clips, point.duration(), from, to);
    };
    const RootStep step = step_of(*blend.low);
    return blend.toward_high > 0 ? mix(step, step_of(*blend.high), blend.toward_high) : step;
}

void AnimationLayer::advance(double seconds, const RootMotion* root, RootStep& step) {
    if (root && !nodes_[root->node()]) root = nullptr;
    RootStep own = step;
    for (Playing& playing : loops_) {
        const double before = playing.share;
        const RootStep made = play_on(playing, seconds, root);
        own = mix(own, playing.points.empty() ? step : made, (before + playing.share) / 2);
    }
    for (Playing& shot : shots_) {
        const double before = shot_share(shot);
        const RootStep made = play_on(shot, seconds, root);
        own = mix(own, made, (before + shot_share(shot)) / 2);
    }
    if (root) step = mix(step, own, weight);

    const auto whole = std::ranges::find(loops_.rbegin(), loops_.rend(), 1.0, &Playing::share);
    if (whole != loops_.rend()) loops_.erase(loops_.begin(), whole.base() - 1);
    std::erase_if(shots_, [](const Playing& shot) { return shot.phase == (shot.options.speed < 0 ? 0 : 1); });
}

ModelPose AnimationLayer::pose_of(const Playing& playing, const ModelPose& rest, const RootMotion* root) const {
    const auto alone = [&](const Point& point) {
        ModelPose pose = rest;
        for (const Clip& clip : point.clips) apply_clip(clip, playing.phase * point.duration(), pose);
        if (root) root->hold_in_place(point.clips, pose);
        return pose;
    };
    const auto [low, high, toward_high] = neighbours_of(playing);
    ModelPose pose = alone(*low);
    if (toward_high > 0) blend_poses(pose, alone(*high), toward_high);
    return pose;
}

void AnimationLayer::apply(const ModelPose& rest, const RootMotion* root, ModelPose& pose) const {
    if (weight == 0 || (loops_.empty() && shots_.empty())) return;
    const auto blend = [](ModelPose& under, ModelPose over, double share) {
        if (share < 1) return blend_poses(under, over, share);
        under = std::move(over);
    };
    ModelPose own = pose;
    for (const Playing& playing : loops_)
        blend(own, playing.points.empty() ? pose : pose_of(playing, rest, root), playing.share);
    for (const Playing& shot : shots_) blend(own, pose_of(shot, rest, root), shot_share(shot));
    for (size_t node = 0; node < pose.size(); ++node) {
        if (!nodes_[node]) own[node] = pose[node];
    }
    blend(pose, std::move(own), weight);
}

}  // namespace dewdrop
