// Smooth curves through the keys of a camera's path. None overshoots a key at which the camera waits.
#pragma once

#include <algorithm>
#include <span>

#include <dewdrop/scene.hpp>

namespace dewdrop {

/// The first key that is later than `time`.
inline size_t next_key(std::span<const CameraKey> keys, double time) {
    return std::ranges::upper_bound(keys, time, {}, &CameraKey::time) - keys.begin();
}

/// A Catmull-Rom spline through what `value_of` gives for each key.
template <typename ValueOf>
auto along_path(std::span<const CameraKey> keys, double time, ValueOf value_of) {
    const size_t next = next_key(keys, time);
    if (next == 0) return value_of(keys.front());
    if (next == keys.size()) return value_of(keys.back());
    const auto velocity_at = [&](size_t index) {
        const CameraKey& before = keys[index == 0 ? 0 : index - 1];
        const CameraKey& after = keys[std::min(index + 1, keys.size() - 1)];
        const auto is_same = [&](const CameraKey& key) {
            return &key != &keys[index] && value_of(key) == value_of(keys[index]);
        };
        return (value_of(after) - value_of(before)) *
               (is_same(before) || is_same(after) ? 0 : 1 / (after.time - before.time));
    };
    const double gap = keys[next].time - keys[next - 1].time;
    const double t = (time - keys[next - 1].time) / gap, rest = 1 - t;
    return glm::mix(value_of(keys[next - 1]), value_of(keys[next]), t * t * (3 - 2 * t)) +
           gap * t * rest * (rest * velocity_at(next - 1) - t * velocity_at(next));
}

/// The same spline on the sphere of rotations, through one for each key. It turns the short way from key to key.
glm::dquat rotation_along_path(std::span<const CameraKey> keys, std::span<const glm::dquat> rotations, double time);

}  // namespace dewdrop
