#pragma once

#include <algorithm>
#include <cmath>

namespace dewdrop::viewer {

/// Picks the share of the window's width and height at which a moving picture is drawn quickly enough.
class Resolution {
public:
    double scale() const { return std::exp2(-0.5 * level_); }

    /// Takes the seconds of a frame that was drawn at some scale. It follows only a verdict that comes several times in
    /// a row, since a change of size shows, and one frame may be slow for other reasons.
    void note(double seconds, double at_scale) {
        const double at_full_size = seconds / (at_scale * at_scale);
        const auto level_for = [&](double budget) {
            return static_cast<int>(std::clamp<double>(std::ceil(std::log2(at_full_size / budget)), 0, kLastLevel));
        };
        const int needed = level_for(kSlowest), affordable = level_for(0.7 * kSlowest);
        slow_frames_ = needed > level_ ? slow_frames_ + 1 : 0;
        quick_frames_ = affordable < level_ ? quick_frames_ + 1 : 0;
        if (slow_frames_ < 2 && quick_frames_ < 4) return;
        level_ = slow_frames_ > 0 ? needed : affordable;
        slow_frames_ = quick_frames_ = 0;
    }

private:
    static constexpr double kSlowest = 0.06;  ///< Seconds.
    static constexpr int kLastLevel = 4;      ///< Each has half the pixels of the one before.

    int level_ = 2;
    int slow_frames_ = 0;
    int quick_frames_ = 0;
};

}  // namespace dewdrop::viewer
