#pragma once

#include <array>

#include <dewdrop/eyes.hpp>

#include "command.hpp"

namespace dewdrop::cli {

/// A value of --stereo. In frame-sequential stereo, each even frame is the left eye, and the odd frame after it is the
/// right eye at the same instant.
class StereoChoice {
public:
    StereoChoice() = default;
    explicit StereoChoice(const std::string& text) {
        constexpr std::array layouts{Stereo::anaglyph,   Stereo::dubois,   Stereo::side_by_side, Stereo::over_under,
                                     Stereo::interlaced, Stereo::left_eye, Stereo::right_eye};
        const size_t index = Arguments::parse_choice(text, {"anaglyph", "dubois", "side-by-side", "over-under",
                                                            "interlaced", "left", "right", "frame-sequential"});
        alternates_ = index == layouts.size();
        if (!alternates_) layout_ = layouts.at(index);
    }

    Stereo layout_of(int64_t frame) const {
        return !alternates_ ? layout_ : frame % 2 == 0 ? Stereo::left_eye : Stereo::right_eye;
    }
    int64_t frames_per_instant() const { return alternates_ ? 2 : 1; }
    int64_t first_of_instant(int64_t frame) const { return alternates_ ? frame & ~int64_t{1} : frame; }
    double aspect_of_eye(uint32_t width, uint32_t height) const {
        const glm::dvec2 size = eye_size({width, height}, layout_);
        return size.x / size.y;
    }

private:
    Stereo layout_ = Stereo::off;
    bool alternates_ = false;
};

}  // namespace dewdrop::cli
