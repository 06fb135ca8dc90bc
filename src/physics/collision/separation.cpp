#include "physics/collision/separation.hpp"

namespace dewdrop::physics {

namespace {

/// `gap` runs from a's core to `core_point`, on b's.
Separation separation_of_cores(const Convex& a, const Convex& b, const vec3& core_point, const vec3& gap,
                               const vec3& fallback) {
    const vec3 normal = normalize_or(gap, fallback);
    return {normal, dot(gap, normal) - a.radius - b.radius, core_point - normal * b.radius};
}

Separation round_round_separation(const Convex& a, const Convex& b) {
    const vec3 offset = b.place.origin - a.place.origin;
    const vec3& a_axis = a.place.axes[1];
    const vec3& b_axis = b.place.axes[1];
    const float cosine = dot(a_axis, b_axis);
    const float a_offset = dot(offset, a_axis);
    const float b_offset = dot(offset, b_axis);
    const float sine_squared = 1 - cosine * cosine;
    const auto onto = [](const Convex& round, float along) {
        return std::clamp(along, -round.half_size.y, round.half_size.y);
    };
    float along_a = onto(a, sine_squared > 1e-6f ? (a_offset - cosine * b_offset) / sine_squared : a_offset);
    const float along_b = onto(b, along_a * cosine - b_offset);
    along_a = onto(a, along_b * cosine + a_offset);

    vec3 gap = offset + b_axis * along_b - a_axis * along_a;
    // Where the cores cross, what is left of the gap is rounding and points anywhere.
    if (length_squared(gap) < 1e-10f * a.radius * a.radius) gap = vec3(0);
    const vec3 across = a.kind == ConvexKind::sphere && b.kind == ConvexKind::sphere
                            ? vec3(0, 1, 0)
                            : normalize_or(cross(a_axis, b_axis), a.place.axes[0]);
    return separation_of_cores(a, b, b.place.origin + b_axis * along_b, gap, across);
}

Separation box_sphere_separation(const Convex& box, const Convex& sphere) {
    const vec3 center = box.place.unapply(sphere.place.origin);
    const vec3 beyond = abs(center) - box.half_size;
    const int axis = largest_axis(beyond);
    const vec3 face_normal = box.place.axes[axis] * std::copysign(1.0f, center[axis]);
    if (beyond[axis] <= 0) {
        return {face_normal, beyond[axis] - sphere.radius, sphere.place.origin - face_normal * sphere.radius};
    }
    const vec3 gap = box.place.axes * (center - clamp(center, -box.half_size, box.half_size));
    return separation_of_cores(box, sphere, sphere.place.origin, gap, face_normal);
}

Separation triangle_sphere_separation(const Convex& triangle, const Convex& sphere) {
    const vec3& center = sphere.place.origin;
    const mat3 corners(triangle.corners[0] - center, triangle.corners[1] - center, triangle.corners[2] - center);
    const vec3 weights = nearest_weights(corners[0], corners[1], corners[2]);
    const vec3 normal = triangle_normal(triangle.corners);
    const vec3 gap = min_component(weights) > 0 ? normal * -dot(normal, corners[0]) : -(corners * weights);
    return separation_of_cores(triangle, sphere, center, gap, normal);
}

}  // namespace

std::optional<Separation> find_separation(const Convex& a, const Convex& b, float limit) {
    using enum ConvexKind;
    if (a.is_round() && b.is_round()) return round_round_separation(a, b);
    if (b.kind == sphere && a.kind == box) return box_sphere_separation(a, b);
    if (b.kind == sphere && a.kind == triangle) return triangle_sphere_separation(a, b);
    if (b.kind == box) {
        constexpr float kFaceBias = 1e-3f;  // A share of the box's size.
        const float face_bias = kFaceBias * min_component(b.half_size);
        if (a.kind == box) return box_box_separation(a, b, limit, face_bias);
        if (a.kind == triangle) return triangle_box_separation(a, b, limit, face_bias);
        if (a.kind == sphere) {
            const Separation reverse = box_sphere_separation(b, a);
            return Separation{-reverse.normal, reverse.distance,
                              a.place.origin - reverse.normal * (a.radius + reverse.distance)};
        }
    }
    return gjk_separation(a, b, limit);
}

}  // namespace dewdrop::physics
