#pragma once

#include <dewdrop/animator.hpp>

#include "scene/animation/root_motion.hpp"

namespace dewdrop {

/// Clips that fade into one another, and a one-shot over them, on some of a model's nodes. The model must outlive it.
class AnimationLayer {
public:
    /// One entry of a blend: the clips that its name stands for, as find_clips() gives them.
    struct Point {
        std::span<const Clip> clips;
        double at = 0;

        double duration() const { return longest_duration(clips); }
    };

    explicit AnimationLayer(std::vector<bool> nodes) : nodes_(std::move(nodes)) {}

    /// The points rise. With none, it fades to what is below.
    void play(std::vector<Point> points, const PlayOptions& options);
    void play_once(const Point& point, const PlayOptions& options);
    bool is_busy() const;

    /// Blends its root's motion over that of the layers below.
    void advance(double seconds, const RootMotion* root, RootStep& step);
    /// The same for its pose.
    void apply(const ModelPose& rest, const RootMotion* root, ModelPose& pose) const;

    double parameter = 0;
    double weight = 1;

private:
    struct Playing {
        std::vector<Point> points;
        PlayOptions options;
        double phase = 0;  ///< In lengths of its clips.
        double share = 0;  ///< How far it has faded in.
    };
    struct Neighbours {
        const Point* low;
        const Point* high;
        double toward_high;

        double duration() const { return glm::mix(low->duration(), high->duration(), toward_high); }
    };

    Neighbours neighbours_of(const Playing& playing) const;
    /// A one-shot also fades out toward its end.
    double shot_share(const Playing& shot) const;
    RootStep play_on(Playing& playing, double seconds, const RootMotion* root) const;
    ModelPose pose_of(const Playing& playing, const ModelPose& rest, const RootMotion* root) const;

    std::vector<bool> nodes_;
    std::vector<Playing> loops_;  ///< Each over those before it,
    std::vector<Playing> shots_;  ///< and these over them all.
};

}  // namespace dewdrop
