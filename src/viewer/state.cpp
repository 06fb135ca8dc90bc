#include "viewer/state.hpp"

#include "viewer/now.hpp"

namespace dewdrop::viewer {

void State::notify(std::string text) {
    constexpr double kNoticeSeconds = 3;
    notice = std::move(text);
    notice_until = seconds_now() + kNoticeSeconds;
}

void State::set_tracing(bool on) {
    is_tracing = on;
    if (!on) return;
    timeline.is_playing = false;
    set_view(0);
    set_stereo(Stereo::off);
}

void State::set_split(bool on) {
    is_split = on;
    if (on) set_tracing(true);
}

void State::set_playing(bool on) {
    timeline.is_playing = on;
    if (on) is_tracing = false;
}

void State::set_view(size_t view) {
    if (view != 0) is_tracing = false;
    if (std::exchange(request.view, view) != view) revise();
}

void State::set_stereo(Stereo stereo) {
    if (stereo != Stereo::off) is_tracing = false;
    if (std::exchange(request.options.stereo, stereo) != stereo) revise();
}

}  // namespace dewdrop::viewer
