#pragma once

#include <tuple>

#include <dewdrop/snapshot.hpp>

namespace dewdrop::viewer {

/// Whether two snapshots must give the same picture. Shaders may read the time.
inline bool look_the_same(const Snapshot& a, const Snapshot& b, bool has_shaders) {
    const auto all_of = [](const Snapshot& snapshot) {
        return std::tie(snapshot.camera, snapshot.environment, snapshot.lights, snapshot.drawables, snapshot.crowds,
                        snapshot.terrain);
    };
    const bool is_timeless = !has_shaders && a.crowds.empty() && a.effects.empty();
    return (is_timeless || a.time == b.time) && all_of(a) == all_of(b);
}

}  // namespace dewdrop::viewer
