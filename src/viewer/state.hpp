#pragma once

#include <string>
#include <vector>

#include "viewer/navigator.hpp"
#include "viewer/pictures/realtime.hpp"
#include "viewer/pictures/traced.hpp"
#include "viewer/timeline.hpp"

namespace dewdrop::viewer {

enum class Shot : uint8_t { none, picture, window };

/// What the keys and panels change, and what they show.
struct State {
    Request request;  ///< Its time, camera and size are filled in from the rest.
    Drawn drawn;
    Traced traced;
    Navigator navigator;
    Timeline timeline;

    bool is_tracing = false;
    bool is_split = false;
    bool denoises = true;
    float split_at = 0.5f;  ///< Real time is to the left of this share of the width.
    bool adapts_resolution = true;
    bool shows_panels = true;
    bool shows_keys = false;
    size_t chosen_light = 0;
    size_t chosen_material = 0;

    // Wishes for the main loop.
    Shot shot = Shot::none;
    bool wants_reload = false;
    bool wants_to_close = false;

    std::string loading;  ///< The name of the file, while it loads.
    std::string error;    ///< Of the last load.
    std::vector<std::string> warnings;
    std::string notice;
    double notice_until = 0;

    /// Call it after changing the request's options, view or probe.
    void revise() { ++request.revision; }
    void notify(std::string text);

    // Tracing needs a still, shaded picture for one eye, so each of these ends what it cannot go with.
    void set_tracing(bool on);
    void set_split(bool on);
    void set_playing(bool on);
    void set_view(size_t view);
    void set_stereo(Stereo stereo);
};

}  // namespace dewdrop::viewer
