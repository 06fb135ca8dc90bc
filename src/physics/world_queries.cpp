// Asking a world what is where.

#include "physics/checks.hpp"
#include "physics/world_state.hpp"

namespace dewdrop::physics {

std::optional<RayHit> World::cast(const Ray& ray) const {
    check_vector("the ray's origin", ray.origin, kMaxPosition, "m");
    check_range("the length of the ray's direction", length(dvec3(ray.direction)), 1e-15, 1e15);
    const auto longest = static_cast<float>(4 * kMaxPosition);
    check_range("the ray's max_distance", std::min(ray.max_distance, longest), 0, longest, "m");

    const Bodies& bodies = implementation_->state.bodies;
    const BroadPhase& broad_phase = implementation_->broad_phase_for_rays();
    RayProbe probe{vec3(ray.origin), normalize(ray.direction), std::min(ray.max_distance, longest)};
    std::optional<RayHit> nearest;
    const auto visit = [&](uint32_t index) {
        const Body& body = bodies[index];
        if (!(body.layers & ray.layers)) return;
        RayProbe local{vec3(ray.origin - body.position) * body.axes, probe.direction * body.axes, probe.reach};
        if (!body.shape->cast(local)) return;
        probe.reach = local.reach;
        nearest = {id_of(bodies, index), local.reach, ray.origin + dvec3(probe.direction) * double{local.reach},
                   body.axes * local.normal};
    };
    const float rounding = 4 * std::numeric_limits<float>::epsilon() * max_component(abs(probe.origin));
    broad_phase.fixed_tree().query(probe, rounding, visit);
    broad_phase.moving_tree().query(probe, rounding, visit);
    return nearest;
}

std::vector<Contact> World::contacts() const {
    const WorldState& state = implementation_->state;
    const float substep = state.plan().substep();
    std::vector<Contact> contacts;
    for (const Pairs::Link& link : state.pairs.links()) {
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
                if (point.impulse == 0 && gap > 2 * contact_tolerance(a, b)) continue;
                contacts.push_back({id_of(state.bodies, link.a), id_of(state.bodies, link.b), b.position + dvec3(arm),
                                    normal, -gap, point.impulse / substep});
            }
        }
    }
    return contacts;
}

}  // namespace dewdrop::physics
