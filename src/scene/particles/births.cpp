#include "scene/particles/births.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"

namespace dewdrop {
namespace {

constexpr double kLargestEmitterValue = 1e12;

void check_emitter_value(const char* name, double value, double low, double high = kLargestEmitterValue) {
    if (!(value >= low && value <= high))
        fail("an emitter's {} is {}; it must be from {} to {}", name, value, low, high);
}

template <typename Key>
void check_keys(const char* name, const std::vector<Key>& keys, double high) {
    if (keys.empty() || keys.size() > Emitter::kMaxKeys)
        fail("an emitter's {} has {} values; it takes from 1 to {}", name, keys.size(), Emitter::kMaxKeys);
    for (const Key& key : keys) {
        for (int axis = 0; axis < 3; ++axis) check_emitter_value(name, glm::vec3(key)[axis], 0, high);
    }
}

}  // namespace

void validate(const Emitter& emitter) {
    constexpr double shortest = 1e-6;
    check_emitter_value("rate", emitter.rate, 0);
    check_emitter_value("interval", emitter.interval, emitter.interval == 0 ? 0 : shortest);
    check_emitter_value("start", emitter.start, -kLargestEmitterValue);
    check_emitter_value("stop", emitter.stop.value_or(emitter.start), emitter.start);
    check_emitter_value("life", emitter.life, shortest, 3600);
    check_emitter_value("capacity", emitter.capacity, 1, 1 << 30);
    check_emitter_value("spread", emitter.spread, 0, 180);
    check_emitter_value("turbulence_scale", emitter.turbulence_scale, shortest);
    using Named = std::pair<const char*, float>;
    for (const auto& [name, share] : {Named{"life_variation", emitter.life_variation},
                                      {"speed_variation", emitter.speed_variation},
                                      {"size_variation", emitter.size_variation},
                                      {"bounce", emitter.bounce},
                                      {"billow", emitter.billow}}) {
        check_emitter_value(name, share, 0, 1);
    }
    for (const auto& [name, value] : {Named{"radius", emitter.radius},
                                      {"box", glm::length(emitter.box)},
                                      {"velocity", glm::length(emitter.velocity)},
                                      {"gravity", glm::length(emitter.gravity)},
                                      {"drag", emitter.drag},
                                      {"wind", glm::length(emitter.wind)},
                                      {"turbulence", emitter.turbulence},
                                      {"streak", emitter.streak},
                                      {"spin", emitter.spin}}) {
        check_emitter_value(name, value, 0);
    }
    check_keys("size", emitter.size, kLargestEmitterValue);
    check_keys("color", emitter.color, kLargestEmitterValue);
    check_keys("opacity", emitter.opacity, 1);
    for (const uint32_t frames : {emitter.flipbook.x, emitter.flipbook.y})
        check_emitter_value("flipbook", frames, 1, 256);
}

void validate(const Effect& effect) {
    if (!effect.emitter || effect.path.empty()) fail("an effect needs an emitter and at least one waypoint");
    validate(*effect.emitter);
    for (const Waypoint& waypoint : effect.path) {
        if (!std::isfinite(waypoint.time + glm::length(waypoint.position) + glm::length(waypoint.rotation)))
            fail("an effect has a waypoint that is not finite");
    }
    if (!std::ranges::is_sorted(effect.path, {}, &Waypoint::time)) fail("the times of an effect's waypoints must rise");
}

Births births_at(const Emitter& emitter, double time) {
    const bool is_once = emitter.burst > 0 && emitter.interval == 0;
    const double elapsed = time - emitter.start;
    if (!(elapsed >= 0) || (emitter.burst == 0 && emitter.rate == 0)) return {};

    // Group k is born k intervals after the start. The margin keeps rounding from deciding whether one that is due now
    // is.
    constexpr double margin = 1e-6;
    const double interval = is_once             ? 2 * (elapsed + emitter.life)
                            : emitter.burst > 0 ? emitter.interval
                                                : 1 / emitter.rate;
    const double newest = std::floor((std::min(time, emitter.stop.value_or(time)) - emitter.start) / interval + margin);
    const double oldest = std::max(std::floor((elapsed - emitter.life) / interval + margin) + 1, 0.0);
    const uint32_t group_size = std::max(emitter.burst, 1u);
    const double wanted = std::max(newest - oldest + 1, 0.0) * group_size;
    return {.newest = (uint64_t(std::fmod(newest, 0x1p62)) + 1) * group_size - 1,
            .count = uint32_t(std::min<double>(wanted, emitter.capacity)),
            .group_size = group_size,
            .newest_age = std::max(elapsed - newest * interval, 0.0),
            .interval = is_once ? 0 : interval,
            .wanted = wanted};
}

double reach_of(const Emitter& emitter) {
    const double life = emitter.life;
    const double coasting = emitter.drag > 0 ? std::min(life, 1.0 / emitter.drag) : life;
    const double source = emitter.shape == EmitterShape::point ? 0
                          : emitter.shape == EmitterShape::box ? glm::length(emitter.box) / 2
                                                               : emitter.radius;
    const double drift = (emitter.drag > 0 ? glm::length(emitter.wind) : 0) +
                         glm::length(emitter.gravity) * std::min(coasting, life / 2) + 2 * emitter.turbulence;
    return source + glm::length(emitter.velocity) * coasting + drift * life + std::ranges::max(emitter.size);
}

}  // namespace dewdrop
