#pragma once

#include "physics/math.hpp"

namespace dewdrop::physics {

/// The wind at one instant.
class Air {
public:
    Air(const vec3& wind, float gusts, double time)
        : wind_(wind), speed_(length(wind)), gusts_(gusts), along_(normalize_or(wind, {1, 0, 0})) {
        side_ = normalize_or(cross(along_, vec3(0, 1, 0)), {1, 0, 0});
        phases_ = fract(dvec3(0.31, 0.83, 1.37) * time);
    }

    /// Gusts are waves that travel downwind. They change the wind's speed and swing it from side to side.
    vec3 velocity_at(const vec3& position) const {
        if (gusts_ * speed_ == 0) return wind_;
        const float downwind = dot(position, along_) * 0.2f;
        const float surge = wave(phases_.x - downwind);
        const float swing = (wave(phases_.y - 2 * downwind + 0.1f * position.y) + wave(phases_.z - 3 * downwind)) / 2;
        return wind_ + (along_ * surge + side_ * swing) * (gusts_ * speed_);
    }

    /// The change over `seconds` in the velocity of a sheet. `drag` is the coefficient over the sheet's kg/m^2.
    vec3 push(const vec3& position, const vec3& velocity, const vec3& normal, float drag, float seconds) const {
        constexpr float kAirDensity = 1.2f;     // kg/m^3.
        constexpr float kSkinFriction = 0.06f;  // As a share of the drag face-on.
        const vec3 flow = velocity_at(position) - velocity;
        const vec3 through = normal * dot(flow, normal);
        const float rate = kAirDensity / 2 * drag * length(flow) * seconds;
        // Implicit, so that no wind can push a sheet faster than itself.
        return through * (rate / (1 + rate)) + (flow - through) * (kSkinFriction * rate / (1 + kSkinFriction * rate));
    }

private:
    /// Close to a sine with a period of 1, and the same on every machine.
    static float wave(float phase) {
        const float centered = 2 * (phase - std::floor(phase)) - 1;
        return 4 * centered * (1 - std::abs(centered));
    }

    vec3 wind_;
    float speed_;
    float gusts_;
    vec3 along_;
    vec3 side_;
    vec3 phases_;
};

}  // namespace dewdrop::physics
