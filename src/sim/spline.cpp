#include "sim/spline.hpp"

namespace dewdrop {
namespace {

/// The axis times the angle of the shortest turn, in the axes of either rotation.
glm::dvec3 turn_between(const glm::dquat& from, const glm::dquat& to) {
    const glm::dquat turn = glm::conjugate(from) * to;
    const glm::dvec3 axis = glm::dvec3(turn.x, turn.y, turn.z) * (turn.w < 0 ? -1.0 : 1.0);
    const double sine = glm::length(axis);
    return sine > 1e-12 ? axis * (2 * std::atan2(sine, std::abs(turn.w)) / sine) : glm::dvec3(0);
}

glm::dquat rotation_by(const glm::dvec3& turn) {
    const double angle = glm::length(turn);
    return angle > 0 ? glm::angleAxis(angle, turn / angle) : glm::dquat(1, 0, 0, 0);
}

/// Radians per second at a key.
glm::dvec3 spin_at(const RotationKeys& keys, size_t index) {
    const size_t before = index == 0 ? 0 : index - 1, after = std::min(index + 1, keys.size() - 1);
    const glm::dvec3 arriving = turn_between(keys[before].value, keys[index].value);
    const glm::dvec3 leaving = turn_between(keys[index].value, keys[after].value);
    const bool waits = (before != index && arriving == glm::dvec3(0)) || (after != index && leaving == glm::dvec3(0));
    return waits ? glm::dvec3(0) : (arriving + leaving) / (keys[after].time - keys[before].time);
}

}  // namespace

glm::dquat rotation_along_path(const RotationKeys& keys, double time) {
    const size_t next = next_key(keys, time);
    if (next == 0) return keys.front().value;
    if (next == keys.size()) return keys.back().value;
    const double gap = keys[next].time - keys[next - 1].time;
    const double t = (time - keys[next - 1].time) / gap, rest = 1 - t;

    // A cubic Bezier curve as a product of three turns (Kim, Kim and Shin 1995).
    const glm::dvec3 first = spin_at(keys, next - 1) * (gap / 3);
    const glm::dvec3 last = spin_at(keys, next) * (gap / 3);
    const glm::dvec3 middle =
        turn_between(keys[next - 1].value * rotation_by(first), keys[next].value * rotation_by(-last));
    return keys[next - 1].value * rotation_by(first * (1 - rest * rest * rest)) *
           rotation_by(middle * (t * t * (3 - 2 * t))) * rotation_by(last * (t * t * t));
}

}  // namespace dewdrop
