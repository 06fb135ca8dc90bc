#include "physics/solver/tunnelling.hpp"

namespace dewdrop::physics {

namespace {

/// The first wall in the way of a motion.
struct Blockage {
    float share = 1;  ///< Of the motion that comes before it.
    vec3 way_out{0};  ///< What, added to the motion, would leave it sliding along the wall.
};

/// Each centre is taken to go straight to where the motion ends.
void find_blockage(const Body& body, const vec3& shift, const mat3& end_axes, const Body& wall, Blockage& first) {
    const ShapeData& shape = *body.shape;
    const Surface* surface = wall.shape->surface ? &*wall.shape->surface : nullptr;
    const bool lifts_bodies = surface && (surface->is_ground() || surface->is_plane());
    const vec3 origin((body.position - wall.position) * glm::dmat3(wall.axes));
    for (size_t index = 0; index < shape.parts.size(); ++index) {
        const vec3& center = shape.parts[index].place.origin;
        const float radius = shape.part_inner_radii[index];
        const vec3 arm = body.axes * center;
        const vec3 motion = (shift + end_axes * center - arm) * wall.axes;
        const float path = length(motion);
        if (path < 1e-12f) continue;
        RayProbe ray{origin + arm * wall.axes, motion / path, path + radius / 4};
        const Aabb swept = Aabb::around(ray.origin, vec3(radius)).swept(motion);
        if (!swept.overlaps(wall.shape->bounds) || !wall.shape->cast(ray)) continue;
        if (lifts_bodies && ray.normal.y < 0) continue;
        const float steepness = -dot(ray.normal, ray.direction);
        const float share = std::max(ray.reach - radius / (2 * std::max(steepness, 0.1f)), 0.0f) / path;
        if (share < first.share) first = {share, wall.axes * ray.normal * (path * steepness * (1 - share))};
    }
}

}  // namespace

Drift stop_before_tunnelling(const Body& body, Drift motion, const Bodies& bodies, const BroadPhase& broad_phase) {
    constexpr int kSlides = 2;  // Tried first: to be stopped altogether would also stop it from turning its way out.
    constexpr int kMaxTries = 6;
    for (int attempt = 0; attempt < kMaxTries; ++attempt) {
        const mat3 end_axes = mat3_cast(rotation_by(motion.turn)) * body.axes;
        const Aabb reach = Aabb::around(vec3(body.position), vec3(body.shape->outer_radius)).swept(motion.shift);
        Blockage first;
        broad_phase.fixed_tree().query(reach, [&](uint32_t index) {
            const Body& wall = bodies[index];
            if (body.collides(wall) && !wall.is_trigger) find_blockage(body, motion.shift, end_axes, wall, first);
        });
        if (first.share == 1) return motion;
        motion = attempt < kSlides
                     ? Drift{motion.shift + mix(first.way_out, vec3(0), body.locked.position), motion.turn}
                     : Drift{motion.shift * first.share, motion.turn * first.share};
    }
    return {};
}

}  // namespace dewdrop::physics
