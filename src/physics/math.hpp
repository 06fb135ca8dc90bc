#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>

namespace dewdrop::physics {

using glm::dvec3;
using glm::mat3;
using glm::quat;
using glm::vec3;

constexpr float kHuge = std::numeric_limits<float>::max();

template <typename Vector>
auto length_squared(const Vector& vector) {
    return dot(vector, vector);
}

inline float max_component(const vec3& vector) {
    return std::max(vector.x, std::max(vector.y, vector.z));
}

inline float min_component(const vec3& vector) {
    return std::min(vector.x, std::min(vector.y, vector.z));
}

/// Metres that cover the error of a position in the world once it is cut to floats.
inline float rounding_at(const vec3& position) {
    return 2 * std::numeric_limits<float>::epsilon() * max_component(abs(position));
}

inline int largest_axis(const vec3& vector) {
    if (vector.x >= vector.y && vector.x >= vector.z) return 0;
    return vector.y >= vector.z ? 1 : 2;
}

inline vec3 normalize_or(const vec3& vector, const vec3& fallback) {
    const float squared = length_squared(vector);
    return squared > 1e-30f ? vector / std::sqrt(squared) : fallback;
}

inline vec3 clamp_length(const vec3& vector, float limit) {
    const float squared = length_squared(vector);
    return squared > limit * limit ? vector * (limit / std::sqrt(squared)) : vector;
}

/// A unit vector at right angles to a unit vector.
inline vec3 perpendicular(const vec3& unit) {
    const vec3 side = std::abs(unit.x) > 0.6f ? vec3(unit.y, -unit.x, 0) : vec3(0, unit.z, -unit.y);
    return side / length(side);
}

/// The turn by `length(turn)` radians about `turn`. A series stands in for sin and cos, whose last bits differ between
/// maths libraries and processors.
inline quat rotation_by(const vec3& turn) {
    constexpr float kSeriesLimit = 0.25f;
    constexpr int kMaxHalvings = 64;
    vec3 half = turn * 0.5f;
    int halvings = 0;
    for (; length_squared(half) > kSeriesLimit && halvings < kMaxHalvings; ++halvings) half *= 0.5f;
    const float square = length_squared(half);
    const float sine_ratio = 1 - square * (1.0f / 6 - square * (1.0f / 120 - square * (1.0f / 5040)));
    const float cosine = 1 - square * (0.5f - square * (1.0f / 24 - square * (1.0f / 720 - square * (1.0f / 40320))));
    quat result(cosine, half * sine_ratio);
    for (; halvings > 0; --halvings) result = normalize(result * result);
    return result;
}

/// The inverse of rotation_by for small turns, the short way round.
inline vec3 small_turn(const quat& rotation) {
    return vec3(rotation.x, rotation.y, rotation.z) * (rotation.w < 0 ? -2.0f : 2.0f);
}

/// A rotation, then a move.
struct Isometry {
    mat3 axes{1};
    vec3 origin{0};

    vec3 apply(const vec3& point) const { return axes * point + origin; }
    vec3 unapply(const vec3& point) const { return (point - origin) * axes; }
    Isometry operator*(const Isometry& inner) const { return {axes * inner.axes, apply(inner.origin)}; }
    Isometry inverse() const { return {transpose(axes), -origin * axes}; }
};

/// An axis-aligned box. It starts empty.
struct Aabb {
    vec3 min{kHuge};
    vec3 max{-kHuge};

    static Aabb around(const vec3& center, const vec3& half_size) { return {center - half_size, center + half_size}; }

    vec3 center() const { return (min + max) * 0.5f; }
    vec3 half_size() const { return (max - min) * 0.5f; }
    Aabb grown(float margin) const { return {min - margin, max + margin}; }
    Aabb swept(const vec3& motion) const { return {glm::min(min, min + motion), glm::max(max, max + motion)}; }
    Aabb moved(const Isometry& place) const {
        const mat3 spread(abs(place.axes[0]), abs(place.axes[1]), abs(place.axes[2]));
        return around(place.apply(center()), spread * half_size());
    }

    void include(const vec3& point) { include(Aabb{point, point}); }
    void include(const Aabb& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }

    [[gnu::always_inline]] bool overlaps(const Aabb& other) const {
        return max_component(glm::max(min - other.max, other.min - max)) <= 0;
    }
    bool contains(const Aabb& other) const { return max_component(glm::max(min - other.min, other.max - max)) <= 0; }
};

}  // namespace dewdrop::physics
