// Smooth curves through the keys of a path, each of which has a `time`. None overshoots a key at which the path waits.
#pragma once

#include <algorithm>
#include <vector>

#include <glm/gtc/quaternion.hpp>

namespace dewdrop {

template <typename Value>
struct Keyed {
    double time = 0;
    Value value;
};

/// The first key that is later than `time`.
template <typename Key>
size_t next_key(const std::vector<Key>& keys, double time) {
    return std::ranges::upper_bound(keys, time, {}, &Key::time) - keys.begin();
}

/// A Catmull-Rom spline through what `value_of` gives for each key.
template <typename Key, typename ValueOf>
auto along_path(const std::vector<Key>& keys, double time, ValueOf value_of) {
    const size_t next = next_key(keys, time);
    if (next == 0) return value_of(keys.front());
    if (next == keys.size()) return value_of(keys.back());
    const auto velocity_at = [&](size_t index) {
        const Key& before = keys[index == 0 ? 0 : index - 1];
        const Key& after = keys[std::min(index + 1, keys.size() - 1)];
        const auto is_same = [&](const Key& key) {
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

template <typename Value>
Value along_path(const std::vector<Keyed<Value>>& keys, double time) {
    return along_path(keys, time, [](const Keyed<Value>& key) { return key.value; });
}

using RotationKeys = std::vector<Keyed<glm::dquat>>;

/// The same spline on the sphere of rotations. It turns the short way from key to key.
glm::dquat rotation_along_path(const RotationKeys& keys, double time);

}  // namespace dewdrop
