#pragma once

#include <algorithm>
#include <cmath>

namespace dewdrop::viewer {

/// The time that is asked for, in seconds.
class Timeline {
public:
    bool is_playing = false;
    bool loops = false;
    float speed = 1;

    double time() const { return time_; }
    /// How far one can scrub: the scene's duration, or as far as it has been played.
    double end() const { return std::max({duration_, furthest_, 1.0}); }

    void set_scene(double duration, double step) {
        duration_ = duration;
        step_ = step;
        furthest_ = time_;
    }

    void seek(double time) {
        time_ = std::max(time, 0.0);
        furthest_ = std::max(furthest_, time_);
    }

    /// Pauses, on a whole step.
    void step(int count) {
        is_playing = false;
        seek((std::round(time_ / step_) + count) * step_);
    }

    /// Time stays near what has been shown, so physics that cannot keep up slows down instead of falling ever further
    /// behind.
    void advance(double seconds, double shown) {
        constexpr double kMostLead = 0.25;
        seek(std::max(time_, std::min(time_ + seconds * speed, shown + kMostLead * speed)));
        if (loops && duration_ > 0 && time_ >= duration_) time_ = 0;
    }

private:
    double time_ = 0;
    double duration_ = 0;
    double step_ = 1.0 / 60;
    double furthest_ = 0;
};

}  // namespace dewdrop::viewer
