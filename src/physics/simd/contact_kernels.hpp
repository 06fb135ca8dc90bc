#pragma once

#include "physics/simd/wide.hpp"

namespace dewdrop::physics {
namespace {  // NOLINT(cert-dcl59-cpp)

/// Where row i, column j of a symmetric matrix is in its lower triangle.
constexpr int packed(int i, int j) {
    return i >= j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i;
}

inline Wide3 turn_from(Slice at, const ContactBatch::Side& side, const Wide3& torque) {
    const auto row = [&](int x, int y, int z) {
        return torque.dot({at(side.inverse_inertia[x]), at(side.inverse_inertia[y]), at(side.inverse_inertia[z])});
    };
    return {row(0, 1, 2), row(1, 3, 4), row(2, 4, 5)};
}

struct ContactFrame {
    Wide3 normal, tangent, bitangent;

    ContactFrame(Slice at, const ContactBatch& batch)
        : normal(at.vector(batch.normal)), tangent(at.vector(batch.tangent)), bitangent(normal.cross(tangent)) {}
};

/// A manifold can push, tilt about two axes, slide along two and twist. This is the speed in each of those ways from a
/// unit impulse in each.
struct ManifoldResponse {
    Wide entries[21]{};

    ManifoldResponse(Slice at, const ContactBatch& batch) {
        const ContactFrame frame(at, batch);
        add_side(at, batch.a, frame);
        add_side(at, batch.b, frame);
    }

    void add_side(Slice at, const ContactBatch::Side& side, const ContactFrame& frame) {
        const Wide3 arm = at.vector(side.arm);
        const Wide3 torques[6] = {arm.cross(frame.normal),    frame.tangent, frame.bitangent, arm.cross(frame.tangent),
                                  arm.cross(frame.bitangent), frame.normal};
        for (int i = 0; i < 6; ++i) {
            const Wide3 turn = turn_from(at, side, torques[i]);
            for (int j = 0; j <= i; ++j) entries[packed(i, j)] += turn.dot(torques[j]);
        }
        const Wide3 inverse_mass = at.vector(side.inverse_mass);
        const Wide3 pushed = frame.normal * inverse_mass, slid = frame.tangent * inverse_mass;
        entries[packed(0, 0)] += pushed.dot(frame.normal);
        entries[packed(3, 0)] += pushed.dot(frame.tangent);
        entries[packed(4, 0)] += pushed.dot(frame.bitangent);
        entries[packed(3, 3)] += slid.dot(frame.tangent);
        entries[packed(4, 3)] += slid.dot(frame.bitangent);
        entries[packed(4, 4)] += (frame.bitangent * inverse_mass).dot(frame.bitangent);
    }

    Wide operator()(int i, int j) const { return entries[packed(i, j)]; }
};

inline Wide inverse_or_zero(Wide value) {
    return value > 0 ? 1 / value : Wide{};
}

/// A little above the largest eigenvalue: the eighth root of the sum of the eighth powers of them all.
inline Wide largest_response(const Wide (&response)[10]) {
    const Wide trace =
        response[packed(0, 0)] + response[packed(1, 1)] + response[packed(2, 2)] + response[packed(3, 3)];
    const Wide scale = inverse_or_zero(trace);
    Wide power[10];
    for (int entry = 0; entry < 10; ++entry) power[entry] = response[entry] * scale;
    for (int squaring = 0; squaring < 2; ++squaring) {
        Wide square[10]{};
        for (int i = 0; i < 4; ++i) {
            for (int j = 0; j <= i; ++j) {
                for (int k = 0; k < 4; ++k) square[packed(i, j)] += power[packed(i, k)] * power[packed(k, j)];
            }
        }
        for (int entry = 0; entry < 10; ++entry) power[entry] = square[entry];
    }
    Wide sum{};
    for (int i = 0; i < 4; ++i) {
        for (int j = 0; j < 4; ++j) sum += power[packed(i, j)] * power[packed(i, j)];
    }
    return trace * wide_sqrt(wide_sqrt(wide_sqrt(sum)));
}

/// Inverts a symmetric 4x4 matrix in place, up to sign, by sweeping each pivot. Rows of zeros stay zero.
inline void sweep_inverse(Wide (&matrix)[10]) {
    for (int pivot = 0; pivot < 4; ++pivot) {
        const Wide inverse = inverse_or_zero(matrix[packed(pivot, pivot)]);
        for (int i = 0; i < 4; ++i) {
            for (int j = 0; j <= i; ++j) {
                if (i == pivot || j == pivot) continue;
                matrix[packed(i, j)] -= matrix[packed(i, pivot)] * inverse * matrix[packed(j, pivot)];
            }
        }
        for (int i = 0; i < 4; ++i) matrix[packed(i, pivot)] *= inverse;
        matrix[packed(pivot, pivot)] = -inverse;
    }
}

inline void prepare_points(ContactBatch& batch, Slice at, const ManifoldResponse& full, float softness_scale) {
    Wide response[10];
    for (int i = 0; i < 4; ++i) {
        const Wide u = at(batch.lever[i][0]), v = at(batch.lever[i][1]);
        const Wide3 from_point{full(0, 0) + full(0, 1) * u + full(0, 2) * v,
                               full(1, 0) + full(1, 1) * u + full(1, 2) * v,
                               full(2, 0) + full(2, 1) * u + full(2, 2) * v};
        for (int j = 0; j <= i; ++j) {
            response[packed(i, j)] =
                (from_point.x + from_point.y * at(batch.lever[j][0]) + from_point.z * at(batch.lever[j][1])) *
                (at(batch.point_mass[i]) * at(batch.point_mass[j]));
        }
    }
    // Four points have only three ways to move. Softness is what makes their matrix invertible.
    const Wide softness = largest_response(response) * softness_scale;
    at(batch.softness) = softness;
    Wide block[10];
    for (int i = 0; i < 4; ++i) {
        response[packed(i, i)] += softness;
        for (int j = 0; j <= i; ++j)
            block[packed(i, j)] = response[packed(i, j)] * at(batch.block[i]) * at(batch.block[j]);
        at(batch.point_mass[i]) *= inverse_or_zero(response[packed(i, i)]);
    }
    sweep_inverse(block);
    for (int entry = 0; entry < 10; ++entry) {
        at(batch.response[entry]) = response[entry];
        at(batch.block[entry]) = -block[entry];
    }
}

inline void prepare_contact(ContactBatch& batch, Slice at, float softness_scale) {
    const ManifoldResponse full(at, batch);
    prepare_points(batch, at, full, softness_scale);
    for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) at(batch.coupling[i][j]) = full(3 + i, j);
    }
    // Scaled to a trace of 1, so that the determinant stays in range for any mass.
    const Wide scale = inverse_or_zero(full(3, 3) + full(4, 4));
    // A locked body may be able to slide only one way, which would leave no inverse.
    constexpr float kLeastResponse = 1e-6f;
    const Wide uu = full(3, 3) * scale + kLeastResponse, vv = full(4, 4) * scale + kLeastResponse;
    const Wide uv = full(3, 4) * scale;
    const Wide inverse = inverse_or_zero(uu * vv - uv * uv) * scale;
    at(batch.slide_mass[0]) = vv * inverse;
    at(batch.slide_mass[1]) = -uv * inverse;
    at(batch.slide_mass[2]) = uu * inverse;
    at(batch.slip_mass) = 2 * scale / (1 + wide_sqrt((uu - vv) * (uu - vv) + 4 * uv * uv));
    at(batch.twist_coupling[0]) = full(5, 3);
    at(batch.twist_coupling[1]) = full(5, 4);
    at(batch.twist_mass) = inverse_or_zero(full(5, 5));
    for (int index = 0; index < 7; ++index) at(batch.saved_impulse[index]) = at(batch.impulse[index]);
}

/// One body of each manifold in a slice.
struct WideBody {
    const ContactBatch::Side& side;
    Slice at;
    Twist* rows;
    Wide3 linear = at.gather([this](uint32_t lane) { return rows[side.row[lane]].linear; }).vector;
    Wide3 angular = at.gather([this](uint32_t lane) { return rows[side.row[lane]].angular; }).vector;

    Wide3 velocity_at_center() const { return linear + angular.cross(at.vector(side.arm)); }

    template <bool Opposite>
    void apply(const Wide3& force, const Wide3& torque) const {
        const Wide3 push = force * at.vector(side.inverse_mass);
        const Wide3 turn = turn_from(at, side, torque + at.vector(side.arm).cross(force));
        at.scatter([this](uint32_t lane) { return rows[side.row[lane]].linear; },
                   {Opposite ? linear - push : linear + push, Wide{}});
        at.scatter([this](uint32_t lane) { return rows[side.row[lane]].angular; },
                   {Opposite ? angular - turn : angular + turn, Wide{}});
    }
};

/// The push and the two torques that impulses at the points add up to.
inline Wide3 resultant(const ContactBatch& batch, Slice at, const Wide (&impulses)[4]) {
    const auto torque = [&](int axis) {
        return (impulses[0] * at(batch.lever[0][axis]) + impulses[1] * at(batch.lever[1][axis])) +
               (impulses[2] * at(batch.lever[2][axis]) + impulses[3] * at(batch.lever[3][axis]));
    };
    return {(impulses[0] + impulses[1]) + (impulses[2] + impulses[3]), torque(0), torque(1)};
}

inline void apply_impulses(const WideBody& a, const WideBody& b, const ContactFrame& frame, const Wide3& support,
                           const Wide3& friction, bool moves_a) {
    const Wide3 force = frame.normal * support.x + frame.tangent * friction.x + frame.bitangent * friction.y;
    const Wide3 torque = frame.tangent * support.y + frame.bitangent * support.z + frame.normal * friction.z;
    if (moves_a) a.apply<true>(force, torque);
    b.apply<false>(force, torque);
}

inline void warm_contact(ContactBatch& batch, Slice at, const ContactPass& pass) {
    Wide points[4];
    Wide impact{};
    for (int index = 0; index < 4; ++index) {
        points[index] = at(batch.saved_impulse[index]);
        impact += at(batch.impulse[index]) - points[index];
    }
    at(batch.impact) = impact;
    for (int index = 0; index < 7; ++index) at(batch.impulse[index]) = at(batch.saved_impulse[index]);
    apply_impulses({batch.a, at, pass.rows}, {batch.b, at, pass.rows}, {at, batch}, resultant(batch, at, points),
                   {at(batch.impulse[4]), at(batch.impulse[5]), at(batch.impulse[6])}, pass.moves_a);
}

/// Solves the loaded points together, which keeps a flat landing flat; then each point alone, which settles those
/// that are coming or going. `speeds` is along the normal and about the two tangents. Returns the change.
inline Wide3 solve_points(ContactBatch& batch, Slice at, const ContactPass& pass, const Wide3& speeds) {
    const Wide softness = at(batch.softness) * pass.softness;
    Wide old[4], error[4], change[4];
    for (int i = 0; i < 4; ++i) {
        old[i] = at(batch.impulse[i]);
        const Wide allowed = wide_max(at(batch.bias[i]) + softness * old[i], -at(batch.max_push));
        error[i] = (speeds.x + allowed) + (speeds.y * at(batch.lever[i][0]) + speeds.z * at(batch.lever[i][1]));
    }
    const auto product = [&](const Lanes(&matrix)[10], int row, const Wide(&vector)[4]) {
        return (at(matrix[packed(row, 0)]) * vector[0] + at(matrix[packed(row, 1)]) * vector[1]) +
               (at(matrix[packed(row, 2)]) * vector[2] + at(matrix[packed(row, 3)]) * vector[3]);
    };
    for (int i = 0; i < 4; ++i) change[i] = -product(batch.block, i, error);
    const auto feasible = wide_min(wide_min(old[0] + change[0], old[1] + change[1]),
                                   wide_min(old[2] + change[2], old[3] + change[3])) >= 0;
    for (Wide& each : change) each = feasible ? each : Wide{};
    for (int i = 0; i < 4; ++i) error[i] += product(batch.response, i, change);

    for (int i = 0; i < 4; ++i) {
        const Wide more = wide_max(-at(batch.point_mass[i]) * error[i], -(old[i] + change[i]));
        for (int j = i + 1; j < 4; ++j) error[j] += at(batch.response[packed(i, j)]) * more;
        change[i] += more;
        at(batch.impulse[i]) = wide_max(old[i] + change[i], Wide{});
    }
    return resultant(batch, at, change);
}

/// `speeds` is along the two tangents and about the normal. Returns the change.
inline Wide3 solve_friction(ContactBatch& batch, Slice at, const Wide3& speeds) {
    const Wide load = (at(batch.impulse[0]) + at(batch.impulse[1])) + (at(batch.impulse[2]) + at(batch.impulse[3]));
    const Wide limit = load * at(batch.friction);
    const Wide3 old{at(batch.impulse[4]), at(batch.impulse[5]), at(batch.impulse[6])};

    const Wide hold_u = old.x - (at(batch.slide_mass[0]) * speeds.x + at(batch.slide_mass[1]) * speeds.y);
    const Wide hold_v = old.y - (at(batch.slide_mass[1]) * speeds.x + at(batch.slide_mass[2]) * speeds.y);
    const Wide slip_u = old.x - at(batch.slip_mass) * speeds.x;
    const Wide slip_v = old.y - at(batch.slip_mass) * speeds.y;
    const Wide scale = wide_min(limit / wide_sqrt(slip_u * slip_u + slip_v * slip_v + 1e-36f), splat(1));
    const auto holds = hold_u * hold_u + hold_v * hold_v < limit * limit;
    const Wide u = holds ? hold_u : slip_u * scale;
    const Wide v = holds ? hold_v : slip_v * scale;

    const Wide spin = speeds.z + at(batch.twist_coupling[0]) * (u - old.x) + at(batch.twist_coupling[1]) * (v - old.y);
    const Wide twist_limit = limit * at(batch.twist_radius);
    const Wide twist = wide_min(wide_max(old.z - at(batch.twist_mass) * spin, -twist_limit), twist_limit);
    at(batch.impulse[4]) = u;
    at(batch.impulse[5]) = v;
    at(batch.impulse[6]) = twist;
    return Wide3{u, v, twist} - old;
}

inline void solve_contact(ContactBatch& batch, Slice at, const ContactPass& pass) {
    const WideBody a{batch.a, at, pass.rows};
    const WideBody b{batch.b, at, pass.rows};
    const ContactFrame frame(at, batch);
    const Wide3 linear = b.velocity_at_center() - a.velocity_at_center();
    const Wide3 angular = b.angular - a.angular;

    const Wide3 support = solve_points(
        batch, at, pass, {linear.dot(frame.normal), angular.dot(frame.tangent), angular.dot(frame.bitangent)});
    const Wide3 friction = solve_friction(batch, at,
                                          {linear.dot(frame.tangent) + support.dot(at.vector(batch.coupling[0])),
                                           linear.dot(frame.bitangent) + support.dot(at.vector(batch.coupling[1])),
                                           angular.dot(frame.normal) + support.dot(at.vector(batch.coupling[2]))});
    apply_impulses(a, b, frame, support, friction, pass.moves_a);
}

inline void measure_contact(const ContactBatch& batch, Slice at, Twist* travel, const ContactTimes& times,
                            ContactYield& yield) {
    const WideBody a{batch.a, at, travel};
    const WideBody b{batch.b, at, travel};
    const ContactFrame frame(at, batch);
    const Wide3 turn = b.angular - a.angular;
    const Wide3 parting = Wide3{(b.velocity_at_center() - a.velocity_at_center()).dot(frame.normal),
                                turn.dot(frame.tangent), turn.dot(frame.bitangent)} *
                          splat(times.substep);
    Wide sink{}, overlap{}, load{}, load_before{};
    for (int i = 0; i < 4; ++i) {
        const Wide room = wide_max(at(batch.bias[i]), Wide{}) * times.step;
        const Wide gap = room + parting.x + parting.y * at(batch.lever[i][0]) + parting.z * at(batch.lever[i][1]);
        sink = wide_max(sink, at(batch.point_mass[i]) > 0 ? -gap : Wide{});
        overlap = wide_max(overlap, -at(batch.bias[i]) * times.recovery);
        load = wide_max(load, at(batch.impulse[i]));
        load_before = wide_max(load_before, at(batch.saved_impulse[i]));
    }
    at(yield.sink) = sink;
    at(yield.depth) = overlap + sink;
    at(yield.give) = wide_min(load, load_before) * at(batch.softness) * times.recovery;
}

}  // namespace
}  // namespace dewdrop::physics
