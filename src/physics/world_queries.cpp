// Asking a world what is where.

#include "core/fail.hpp"
#include "physics/checks.hpp"
#include "physics/world_state.hpp"

namespace dewdrop::physics {

namespace {

/// Returns the distance, cut to what floats can hold.
float checked_path(std::string_view owner, const vec3& direction, float max_distance) {
    const auto longest = static_cast<float>(4 * kMaxPosition);
    const float distance = std::min(max_distance, longest);
    const double size = length(dvec3(direction));
    // Queries are many, so a message is made only for one that is wrong.
    if (size >= 1e-15 && size <= 1e15 && distance >= 0) return distance;
    check_range(fmt::format("the length of the {}'s direction", owner), size, 1e-15, 1e15);
    check_range(fmt::format("the {}'s max_distance", owner), distance, 0, longest, "m");
    return distance;
}

struct PlacedSolid {
    const ShapeData& shape;
    mat3 axes;
    dvec3 center;

    PlacedSolid(const Shape& solid, const Placement& placement)
        : shape(ShapeData::of(solid)),
          axes(mat3_cast(checked_placement(placement).rotation)),
          center(placement.position + dvec3(axes * shape.center)) {
        if (shape.surface) fail("a mesh, height field or plane cannot be the shape of a query; use a solid");
    }
};

std::optional<RayHit> to_ray_hit(const Bodies& bodies, const std::optional<Hit>& hit) {
    if (!hit) return std::nullopt;
    return RayHit{id_of(bodies, hit->body), hit->distance, hit->point, hit->normal, hit->point};
}

}  // namespace

std::optional<RayHit> World::cast(const Ray& ray) const {
    check_vector("the ray's origin", ray.origin, kMaxPosition, "m");
    const float reach = checked_path("ray", ray.direction, ray.far == Ray().far ? ray.max_distance : ray.far);
    check_range("the ray's near", ray.near, 0, kMaxPosition, "m");
    if (ray.near > reach) return std::nullopt;
    const vec3 direction = normalize(ray.direction);
    std::optional<Hit> hit = implementation_->body_finder().cast(ray.origin + dvec3(direction) * double(ray.near),
                                                                 direction, reach - ray.near, {ray.layers});
    if (hit) hit->distance += ray.near;
    return to_ray_hit(implementation_->state.bodies, hit);
}

std::optional<RayHit> World::sweep(const ShapeCast& cast) const {
    const PlacedSolid solid(cast.shape, cast.start);
    const float reach = checked_path("sweep", cast.direction, cast.max_distance);
    const BodyFilter filter{.layers = cast.layers,
                            .ignored = {contains(cast.ignored) ? cast.ignored.index : kNoBody, kNoBody}};
    return to_ray_hit(implementation_->state.bodies,
                      implementation_->body_finder().sweep(solid.shape, solid.center, solid.axes,
                                                           {normalize(cast.direction), reach}, filter));
}

std::vector<BodyId> World::overlaps(const Shape& shape, const Placement& placement, uint32_t layers) const {
    const PlacedSolid solid(shape, placement);
    std::vector<BodyId> found;
    for (const Hit& hit : implementation_->body_finder().touches(solid.shape, solid.center, solid.axes, 0, {layers}))
        found.push_back(id_of(implementation_->state.bodies, hit.body));
    return found;
}

std::vector<Contact> World::contacts() const {
    const WorldState& state = implementation_->state;
    std::vector<Contact> contacts;
    for (const Pairs::Link& link : state.pairs.all_links()) {
        if (!link.touching || !state.bodies.alive(link.a) || !state.bodies.alive(link.b)) continue;
        const Body& a = state.bodies[link.a];
        const Body& b = state.bodies[link.b];
        const Pair& pair = state.pairs[link];
        const Drift drift = pair.drift_now(a, b);
        for (const Manifold& manifold : pair.manifolds) {
            const vec3 normal = a.axes * manifold.normal;
            for (const Manifold::Point& point : manifold.points) {
                // A point that rolls moves over its body, and so stays where it was seen.
                const vec3 arm =
                    (b.shape->has_round_part ? a.rotation * pair.found_rotation : b.rotation) * point.position;
                const float gap = point.gap + dot(drift.shift + cross(drift.turn, arm), normal);
                if (point.force == 0 && gap > 2 * contact_tolerance(a, b)) continue;
                contacts.push_back({id_of(state.bodies, link.a), id_of(state.bodies, link.b), b.position + dvec3(arm),
                                    normal, -gap, point.force});
            }
        }
    }
    return contacts;
}

}  // namespace dewdrop::physics
