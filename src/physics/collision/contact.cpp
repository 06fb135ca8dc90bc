#include "physics/collision/contact.hpp"

#include "physics/collision/collide.hpp"

namespace dewdrop::physics {

namespace {

constexpr uint32_t kMaxKeptPoints = 4;
using Manifolds = FixedList<Manifold, 2 * kMaxPatches + kMaxKeptPoints>;

/// Each old force goes to the nearest new point with a like normal, so the load that the pair bears is kept even where
/// the features change. `size` is the length that a difference of one radian counts as.
void inherit_forces(const Manifold& old, std::span<Manifold> fresh, float size) {
    constexpr float kLikeNormal = 0.9f;
    float load = 0;
    for (const Manifold::Point& point : old.points) load += point.force;
    for (const Manifold::Point& point : old.points) {
        if (point.force == 0) continue;
        Manifold* heir = nullptr;
        Manifold::Point* nearest = nullptr;
        float least = kHuge;
        for (Manifold& manifold : fresh) {
            if (dot(manifold.normal, old.normal) < kLikeNormal) continue;
            const float unlikeness = length_squared((manifold.normal - old.normal) * size);
            for (Manifold::Point& other : manifold.points) {
                const float miss = unlikeness + length_squared(other.position - point.position);
                if (miss >= least) continue;
                least = miss;
                heir = &manifold;
                nearest = &other;
            }
        }
        if (!heir) return;
        nearest->force += point.force;
        heir->friction += old.friction * (point.force / load);
        heir->twist += old.twist * (point.force / load);
    }
}

/// Adds a point to a manifold that has its normal and room for it, or else to a new one.
void add_point(Manifolds& manifolds, const vec3& normal, float lead_time, const Manifold::Point& point) {
    for (Manifold& manifold : manifolds) {
        if (!manifold.points.full() && length_squared(manifold.normal - normal) < 1e-6f)
            return manifold.points.push_back(point);
    }
    manifolds.push_back({normal, lead_time, {}, vec3(0), 0});
    manifolds.back().points.push_back(point);
}

// A hull has more corners near the ground than a patch holds. If those that bear it were dropped for others, it would
// rock for ever; kept, and joined by the deepest at each step, they soon become the ones that it rests on. A point's
// gap grows by as much as it has slipped, so one that is no longer true sheds its load and goes.
void keep_touching_points(const Pair& pair, const Body& a, const Body& b, Manifolds& fresh) {
    const float same_place = contact_tolerance(a, b);
    Aabb spanned;
    for (const Manifold& manifold : fresh) {
        for (const Manifold::Point& point : manifold.points) spanned.include(point.position);
    }
    spanned = spanned.grown(b.thickness / 4);
    // In a's frame, since the points were found.
    const vec3 shift((b.position - a.position) * glm::dmat3(a.axes) - pair.found_offset);
    const mat3 turn = transpose(a.axes) * b.axes - mat3_cast(pair.found_rotation);
    uint32_t kept = 0;
    for (const bool loaded : {true, false}) {
        for (const Manifold& old : pair.manifolds) {
            for (const Manifold::Point& point : old.points) {
                if (loaded != (point.force > 0) || !spanned.contains({point.position, point.position})) continue;
                const vec3 motion = shift + turn * point.position;
                const float slip = std::max(length(cross(motion, old.normal)) - same_place, 0.0f);
                const float gap = point.gap + dot(motion, old.normal) + slip;
                const auto holds_point = [&](const Manifold& manifold) {
                    return std::ranges::any_of(manifold.points, [&](const Manifold::Point& other) {
                        return length_squared(other.position - point.position) < same_place * same_place;
                    });
                };
                if (gap > (loaded ? b.thickness / 8 : 0) || std::ranges::any_of(fresh, holds_point)) continue;
                add_point(fresh, old.normal, 0, {point.position, gap, 0});
                if (++kept == kMaxKeptPoints) return;
            }
        }
    }
}

/// Whether b belongs on the front of the plane a. It does from when it is put in the plane or comes over it.
bool is_from_above(const Body& a, const Body& b, bool was_from_above) {
    const vec3 center((b.position - a.position) * glm::dmat3(a.axes));
    if (!a.shape->bounds.contains({{center.x, 0, center.z}, {center.x, 0, center.z}})) return false;
    if (was_from_above || center.y >= 0) return true;
    return (a.just_placed || b.just_placed) && std::ranges::any_of(b.shape->parts, [&](const Convex& part) {
               return center.y + part.extent(a.axes[1] * b.axes) > contact_tolerance(a, b);
           });
}

}  // namespace

Drift Pair::drift_now(const Body& a, const Body& b) const {
    return {a.axes * vec3((b.position - a.position) * glm::dmat3(a.axes) - found_offset),
            small_turn(b.rotation * conjugate(a.rotation * found_rotation))};
}

void Pair::clear() {
    manifolds.clear();
    reusable = from_above = false;
}

float Pair::dip_after(const Body& a, const Drift& a_motion, const Body& b, const Drift& b_motion, float allowed) const {
    const Drift drift = drift_now(a, b);
    float gap = 0;
    for (const Manifold& manifold : manifolds) {
        const vec3 normal = a.axes * manifold.normal;
        for (const Manifold::Point& point : manifold.points) gap = std::min(gap, drift.live(point, normal, b).gap);
    }
    const Isometry a_place{mat3_cast(rotation_by(a_motion.turn)) * a.axes,
                           vec3(a.position - b.position) + (a_motion.shift - b_motion.shift)};
    Patches patches;
    collide(*a.shape, a_place, *b.shape, {mat3_cast(rotation_by(b_motion.turn)) * b.axes, vec3(0)},
            {vec3(0), gap - allowed, contact_tolerance(a, b), from_above}, patches);
    float dip = 0;
    for (const Patch& patch : patches) dip = std::max(dip, gap - patch.least_gap());
    return dip;
}

Drift Pair::update(const Body& a, const Body& b, const StepPlan& plan) {
    const dvec3 world_offset = b.position - a.position;
    const float tolerance = contact_tolerance(a, b);
    const float margin = contact_margin(std::min(a.thickness, b.thickness), plan);

    // Gravity is left out: the margin covers it, and a body at rest is not falling.
    const vec3 pushed = (b.force * b.mobility - a.force * a.mobility) * plan.duration;
    const vec3 motion = (b.velocity - a.velocity + pushed) * plan.duration;
    const float a_spin_radius = std::min(a.shape->spin_radius, length(vec3(world_offset)) + b.shape->outer_radius);
    const auto swing = [&](const Body& body, float radius) {
        return std::min(body.visible_turn(body.angular_velocity) * plan.duration, 1.0f) * radius;
    };
    const float turning = swing(a, a_spin_radius) + swing(b, b.shape->spin_radius);
    const bool is_slow = length(motion) + turning < margin / 4;

    if (reusable && is_slow) {
        const Drift drift = drift_now(a, b);
        // A stale point on a round shape would push it onward as it rolls.
        constexpr float kRoundShare = 0.01f;
        const bool rolls = a.shape->has_round_part || b.shape->has_round_part;
        if (length(drift.shift) + length(drift.turn) * b.shape->outer_radius < tolerance * (rolls ? kRoundShare : 1))
            return drift;
    }

    if (a.shape->surface && a.shape->surface->is_plane()) from_above = is_from_above(a, b, from_above);
    Patches patches;
    collide(*a.shape, {a.axes, vec3(-world_offset)}, *b.shape, {b.axes, vec3(0)},
            {motion, margin + turning, tolerance, from_above}, patches);
    Manifolds fresh;
    for (const Patch& patch : patches) {
        const vec3 normal = patch.normal * a.axes;
        const float lead_time = patch.lead == vec3(0) ? 0 : plan.duration * length(patch.lead) / length(motion);
        for (const PatchPoint& point : patch.points)
            add_point(fresh, normal, lead_time, {point.position * b.axes, point.gap, 0});
    }
    const bool has_hull = !a.shape->hulls.empty() || !b.shape->hulls.empty();
    if (has_hull && !a.shape->has_round_part && !b.shape->has_round_part && !a.just_placed && !b.just_placed &&
        !fresh.empty())
        keep_touching_points(*this, a, b, fresh);
    for (const Manifold& old : manifolds) inherit_forces(old, fresh, b.shape->outer_radius);
    manifolds.assign(fresh.begin(), fresh.end());
    if (is_slow && !has_hull) manifolds.shrink_to_fit();
    found_offset = world_offset * glm::dmat3(a.axes);
    found_rotation = conjugate(a.rotation) * b.rotation;
    reusable = is_slow;
    return {};
}

}  // namespace dewdrop::physics
