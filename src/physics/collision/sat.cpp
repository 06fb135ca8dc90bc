#include "physics/collision/separation.hpp"

namespace dewdrop::physics {

namespace {

/// Edges whose squared sine is below this are parallel, and give no axis that the faces do not.
constexpr float kParallelEdges = 1e-5f;

struct BestAxis {
    vec3 normal{0};
    float distance = -kHuge;

    void offer(const vec3& axis, float gap, float bias) {
        if (gap > distance + bias) *this = {axis, gap};
    }
};

Separation face_or_edge(const BestAxis& face, const BestAxis& edge, float face_bias) {
    const BestAxis& best = edge.distance > face.distance + face_bias ? edge : face;
    return {best.normal, best.distance, std::nullopt};
}

}  // namespace

std::optional<Separation> box_box_separation(const Convex& a, const Convex& b, float limit, float face_bias) {
    // In a's frame, where b's axes are the columns of `turn`.
    const mat3 turn = transpose(a.place.axes) * b.place.axes;
    const mat3 spread(abs(turn[0]), abs(turn[1]), abs(turn[2]));
    const vec3 offset = a.place.unapply(b.place.origin);
    const vec3 b_offset = offset * turn;
    const vec3 a_gaps = abs(offset) - a.half_size - spread * b.half_size;
    const vec3 b_gaps = abs(b_offset) - b.half_size - a.half_size * spread;

    BestAxis face;
    const int a_axis = largest_axis(a_gaps);
    const int b_axis = largest_axis(b_gaps);
    face.offer(a.place.axes[a_axis] * std::copysign(1.0f, offset[a_axis]), a_gaps[a_axis], 0);
    face.offer(b.place.axes[b_axis] * std::copysign(1.0f, b_offset[b_axis]), b_gaps[b_axis], face_bias / 2);
    if (face.distance > limit) return std::nullopt;

    BestAxis edge{vec3(0), face.distance + face_bias};
    for (int i = 0; i < 3; ++i) {
        const int i1 = (i + 1) % 3, i2 = (i + 2) % 3;
        for (int j = 0; j < 3; ++j) {
            const int j1 = (j + 1) % 3, j2 = (j + 2) % 3;
            const float sine_squared = turn[j][i1] * turn[j][i1] + turn[j][i2] * turn[j][i2];
            if (sine_squared < kParallelEdges) continue;
            const float along = offset[i2] * turn[j][i1] - offset[i1] * turn[j][i2];
            const float reach = a.half_size[i1] * spread[j][i2] + a.half_size[i2] * spread[j][i1] +
                                b.half_size[j1] * spread[j2][i] + b.half_size[j2] * spread[j1][i];
            const float scale = 1 / std::sqrt(sine_squared);
            const float gap = (std::abs(along) - reach) * scale;
            if (gap > edge.distance) {
                edge = {normalize(cross(a.place.axes[i], b.place.axes[j])) * std::copysign(1.0f, along), gap};
            }
        }
    }
    return face_or_edge(face, edge, face_bias);
}

std::optional<Separation> triangle_box_separation(const Convex& a, const Convex& b, float limit, float face_bias) {
    // In the box's frame.
    const mat3 corners(b.place.unapply(a.corners[0]), b.place.unapply(a.corners[1]), b.place.unapply(a.corners[2]));
    const auto try_axis = [&](BestAxis& best, const vec3& axis, float bias) {
        const vec3 heights = axis * corners;
        const float reach = dot(abs(axis), b.half_size);
        const float below = -max_component(heights);
        const float above = min_component(heights);
        best.offer(below > above ? axis : -axis, std::max(below, above) - reach, bias);
    };

    BestAxis face;
    try_axis(face, triangle_normal(a.corners) * b.place.axes, 0);
    const mat3 box_axes(1);
    for (int axis = 0; axis < 3; ++axis) try_axis(face, box_axes[axis], face_bias / 2);
    if (face.distance > limit) return std::nullopt;

    BestAxis edge;
    for (int side = 0; side < 3; ++side) {
        const vec3 along = corners[(side + 1) % 3] - corners[side];
        for (int axis = 0; axis < 3; ++axis) {
            const vec3 across = cross(along, box_axes[axis]);
            const float squared = length_squared(across);
            if (squared > kParallelEdges * length_squared(along)) try_axis(edge, across * (1 / std::sqrt(squared)), 0);
        }
    }
    Separation result = face_or_edge(face, edge, face_bias);
    result.normal = b.place.axes * result.normal;
    return result;
}

}  // namespace dewdrop::physics
